import { Paper, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HandlerLimits } from '#sdk/client';
import { api } from '../api/client';
import { useMay } from '../session/session';
import { ActionMenu, type Actions } from '../ui/actions';
import { useRemoval } from '../ui/confirm-dialog';
import { type Column, LoadedTable } from '../ui/data-table';
import { DialogButton } from '../ui/dialog-button';
import { Empty } from '../ui/empty';
import { Named } from '../ui/named';
import { Page } from '../ui/page';
import { useWords } from '../ui/words';
import { LimitsDialog } from './limits-dialog';
import { PauseButton, usePauseAction } from './pause-dialog';
import { useLimitTexts } from './texts';

function Summary({ limits }: { limits: HandlerLimits['perGroup'] }): ReactNode {
  const t = useLimitTexts();
  const { concurrency = null, rate } = limits ?? {};
  const parts = [
    concurrency !== null && t.atOnce(concurrency),
    rate && t.rate(rate.count, rate.per),
  ];
  return parts.filter(Boolean).join(' · ') || <Text c="dimmed">–</Text>;
}

function useColumns(): Column<HandlerLimits>[] {
  const t = useLimitTexts();
  const words = useWords();
  const removal = useRemoval();
  const pauseAction = usePauseAction();
  const mayPause = useMay('operate');
  const mayChange = useMay('administer');
  const actionsOf = (limits: HandlerLimits): Actions => [
    mayPause && pauseAction({ handler: limits.handler }),
    mayChange && {
      label: words.edit,
      icon: Pencil,
      dialog: (close) => <LimitsDialog limits={limits} onClose={close} />,
    },
    mayChange &&
      removal({
        name: t.limitsOf(limits.handler),
        consequence: t.removal,
        version: limits.version,
        remove: (options) => api.limits.remove(limits.handler, options),
      }),
  ];
  return [
    { title: words.handler, cell: ({ handler }) => <Named name={handler} /> },
    { title: t.overall, cell: (limits) => <Summary limits={limits} /> },
    { title: t.perGroup, cell: ({ perGroup }) => <Summary limits={perGroup} /> },
    {
      title: words.actions,
      actions: true,
      cell: (limits) => <ActionMenu subject={limits.handler} actions={actionsOf(limits)} />,
    },
  ];
}

export function LimitsPage(): ReactNode {
  const t = useLimitTexts();
  const columns = useColumns();
  const query = useQuery({
    queryKey: ['limits'],
    queryFn: ({ signal }) => api.limits.list({ signal }),
  });
  const actions = (
    <>
      <PauseButton />
      {useMay('administer') && (
        <DialogButton icon={Plus} dialog={(close) => <LimitsDialog onClose={close} />}>
          {t.newLimits}
        </DialogButton>
      )}
    </>
  );
  return (
    <Page title={t.title} actions={actions}>
      <Text c="dimmed">{t.intro}</Text>
      <Paper>
        <LoadedTable
          query={query}
          columns={columns}
          keyOf={({ handler }) => handler}
          empty={<Empty title={t.none} />}
        />
      </Paper>
    </Page>
  );
}
