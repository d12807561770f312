import { ActionIcon, Button, Menu } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { type ReactNode, use, useRef } from 'react';
import { announceFailure } from '../api/use-change';
import { DialogContext } from './dialog-host';
import { useWords } from './words';

/** Something that can be done to an item: at once, or in a dialog. */
export type Action = { label: string; icon: LucideIcon; danger?: boolean } & (
  { act: () => unknown } | { dialog: (close: () => void) => ReactNode }
);

/** An action that does not apply is given as `false`. */
export type Actions = (Action | false)[];

interface Performer {
  perform: (action: Action) => void;
  /** The label of the action that is under way. */
  busy: string | undefined;
  isDialogOpen: boolean;
}

function usePerformer(): Performer {
  const queryClient = useQueryClient();
  const [dialog, setDialog] = use(DialogContext);
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (action: Extract<Action, { act: unknown }>) => Promise.resolve(action.act()),
    onError: announceFailure,
    onSettled: () => queryClient.invalidateQueries(),
  });
  return {
    perform: (action) =>
      'act' in action ? mutate(action) : setDialog(action.dialog(() => setDialog(null))),
    busy: isPending ? variables.label : undefined,
    isDialogOpen: dialog !== null,
  };
}

/** For the head of a page. */
export function ActionButtons({ actions }: { actions: Actions }): ReactNode {
  const { perform, busy } = usePerformer();
  return actions
    .filter((action) => action !== false)
    .map((action) => (
      <Button
        key={action.label}
        variant="default"
        c={action.danger ? 'var(--mantine-color-error)' : undefined}
        leftSection={<action.icon size={16} />}
        loading={busy === action.label}
        onClick={() => perform(action)}
      >
        {action.label}
      </Button>
    ));
}

interface ActionMenuProps {
  actions: Actions;
  /** What the actions are done to. */
  subject: string;
  /** In place of the three dots. */
  button?: ReactNode;
}

/** For a row of a table. */
export function ActionMenu({ actions, subject, button }: ActionMenuProps): ReactNode {
  const words = useWords();
  const frame = useRef<HTMLDivElement>(null);
  const { perform, busy, isDialogOpen } = usePerformer();
  const offered = actions.filter((action) => action !== false);
  if (offered.length === 0) return null;

  const choose = (action: Action): void => {
    // A dialog gives the focus back to where it was, and the menu's item will be gone by then.
    frame.current?.querySelector('button')?.focus();
    perform(action);
  };
  return (
    <div ref={frame}>
      <Menu position="bottom-end" returnFocus={!isDialogOpen}>
        <Menu.Target>
          {button ?? (
            <ActionIcon
              variant="subtle"
              color="gray"
              loading={busy !== undefined}
              aria-label={`${words.actions}: ${subject}`}
            >
              <Ellipsis size={18} />
            </ActionIcon>
          )}
        </Menu.Target>
        <Menu.Dropdown miw={160}>
          {offered.map((action) => (
            <Menu.Item
              key={action.label}
              c={action.danger ? 'var(--mantine-color-error)' : undefined}
              leftSection={<action.icon size={16} />}
              onClick={() => choose(action)}
            >
              {action.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}
