import { Checkbox, MultiSelect, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { User } from '#sdk/client';
import { useSession } from '../../session/session';
import { useSessionTexts } from '../../session/texts';
import { choicesOf } from '../../ui/choices';
import type { Column } from '../../ui/data-table';
import type { FormPart } from '../../ui/use-fields';
import { useGroupNames } from '../groups/group-inputs';
import { useAccessTexts } from './texts';

/** What a user or a key may do, and where. */
export type Grant = Pick<User, 'role' | 'groups'>;

export function useGrantColumns(): Column<Grant>[] {
  const t = useAccessTexts();
  const { roles } = useSessionTexts();
  return [
    { title: t.role, cell: ({ role }) => roles[role] },
    {
      title: t.groups,
      cell: ({ groups }) => (groups ? groups.join(', ') || t.noGroups : t.allGroups),
    },
  ];
}

interface GrantFieldsProps {
  fields: Pick<FormPart<Grant>, 'values' | 'set' | 'errorAt' | 'noteAt'>;
}

export function GrantFields({ fields }: GrantFieldsProps): ReactNode {
  const {
    values: { role, groups },
    set,
    errorAt,
    noteAt,
  } = fields;
  const t = useAccessTexts();
  const { roles } = useSessionTexts();
  const names = useGroupNames();
  return (
    <>
      <NativeSelect
        label={t.role}
        description={noteAt('role', roles) ?? t.roleHints[role]}
        data={choicesOf(roles)}
        value={role}
        onChange={({ target }) => set({ role: target.value as Grant['role'] })}
      />
      {useSession().groups === null && (
        <Checkbox
          label={t.allGroups}
          checked={groups === null}
          onChange={({ target }) => set({ groups: target.checked ? null : [] })}
        />
      )}
      {groups && (
        <MultiSelect
          searchable
          label={t.groups}
          data={names}
          value={groups}
          error={errorAt('groups')}
          onChange={(chosen) => set({ groups: chosen })}
        />
      )}
    </>
  );
}
