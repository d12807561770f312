import { Box } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CalendarSync, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { ChangeOptions, Reminder, ScheduledEvent } from '#sdk/client';
import { api } from '../api/client';
import { dataOf } from '../api/query-client';
import { useReason } from '../runs/reasons';
import { useMay } from '../session/session';
import { TagLinks } from '../jobs/tag-links';
import { ChangeHistory } from '../settings/audit/change-history';
import { spanOf, useDayRulePhrases } from '../time/day-rules';
import { DueNotes } from '../time/due-notes';
import { useTimeTexts } from '../time/texts';
import { Time, When } from '../time/time';
import { ActionButtons } from '../ui/actions';
import { Columns } from '../ui/columns';
import { useRemoval } from '../ui/confirm-dialog';
import { type Column, DataTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { Facts } from '../ui/facts';
import { pathOfTarget, useKeyed } from '../ui/keyed-path';
import { Loaded } from '../ui/loaded';
import { Named } from '../ui/named';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { TextLink } from '../ui/text-link';
import { useWords } from '../ui/words';
import { EventDialog } from './event-dialog';
import { isSeries } from './event-values';
import { Exceptions } from './exceptions';
import { MoveDialog } from './move-dialog';
import { Occurrences } from './occurrences';
import { ReminderBadge } from './reminder-badge';
import { ReminderChart } from './reminder-chart';
import { useDestination, useReminderName } from './reminder-name';
import { useEventTexts } from './texts';
import { useOutcome } from './use-outcome';

function pathOf({ runId, jobId }: Reminder): string | undefined {
  if (runId) return `/runs/${runId}`;
  return jobId ? `/jobs/${jobId}` : undefined;
}

function reachesNobody({ recipient, channels, state }: Reminder): boolean {
  return recipient !== null && channels?.length === 0 && state === 'pending';
}

function Reminders({ event }: { event: ScheduledEvent }): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const nameOf = useReminderName();
  const destinationOf = useDestination();
  const reason = useReason();
  const phrasesOf = useDayRulePhrases();
  const columns: Column<Reminder>[] = [
    {
      title: t.reminder,
      cell: (reminder) => (
        <Named
          to={pathOf(reminder)}
          name={nameOf(reminder)}
          note={reminder.reason ? reason(reminder.reason) : phrasesOf(reminder).join(' · ')}
        />
      ),
    },
    {
      title: t.recipient,
      cell: (reminder) => (
        <Named
          isPlain
          name={reminder.recipient ?? ''}
          note={[destinationOf(reminder), reminder.timeZone, reminder.locale]
            .filter(Boolean)
            .join(' · ')}
        />
      ),
    },
    { title: words.state, tight: true, cell: (reminder) => <ReminderBadge reminder={reminder} /> },
    {
      title: t.due,
      tight: true,
      cell: (reminder) => {
        const zone = reminder.timeZone ?? event.timeZone;
        return (
          <div>
            <When value={reminder.dueAt} zone={zone} />
            <DueNotes due={reminder} zone={zone} />
          </div>
        );
      },
    },
  ];
  const inOrder = event.reminders.toSorted((a, b) => a.dueAt.localeCompare(b.dueAt));
  return (
    <Section flush title={t.reminders}>
      {inOrder.length > 0 && !isSeries(event) && (
        <Box px="md" pb="sm">
          <ReminderChart event={event} />
        </Box>
      )}
      <DataTable
        rows={inOrder}
        columns={columns}
        keyOf={(_reminder, index) => index}
        empty={<Empty title={t.noReminders} />}
      />
    </Section>
  );
}

function EventDetails({ event }: { event: ScheduledEvent }): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const timeTexts = useTimeTexts();
  return (
    <>
      <Section title={words.details}>
        <Facts
          facts={[
            [t.startTime, <When value={event.startTime} zone={event.timeZone} />],
            [timeTexts.rrule, event.rrule],
            [words.timeZone, event.timeZone],
            [timeTexts.quietHours, event.quietHours && spanOf(event.quietHours)],
            [words.key, event.key],
            [words.tags, event.tags.length > 0 && <TagLinks tags={event.tags} list="/events" />],
            [words.group, event.group],
            [words.created, <Time value={event.createdAt} zone={event.timeZone} />],
          ]}
        />
      </Section>
      <ChangeHistory target={`event:${event.key}`} group={event.group} />
    </>
  );
}

function Owner({ owner, group }: { owner: string; group: string }): ReactNode {
  const path = pathOfTarget(owner, group);
  return (
    <Notice tone="info">
      {useEventTexts().owned} {path ? <TextLink to={path}>{owner}</TextLink> : owner}
    </Notice>
  );
}

export function EventPage(): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const navigate = useNavigate();
  const removal = useRemoval();
  const tell = useOutcome();
  const { key, group } = useKeyed();
  const query = useQuery({
    queryKey: ['event', key, group],
    queryFn: ({ signal }) => api.events.get(key, { group, signal }),
  });
  const event = dataOf(query);
  const title = event?.title ?? key;
  const remove = async (options: ChangeOptions): Promise<void> => {
    tell(words.removed, await api.events.remove(key, { ...options, group }));
    await navigate('/events');
  };

  const mayChange = useMay('operate') && !event?.owner;
  const actions = mayChange && event && (
    <ActionButtons
      actions={[
        {
          label: t.move,
          icon: CalendarSync,
          dialog: (close) => <MoveDialog event={event} onClose={close} />,
        },
        {
          label: words.edit,
          icon: Pencil,
          dialog: (close) => <EventDialog event={event} onClose={close} />,
        },
        removal({
          name: title,
          consequence: t.removal,
          version: event.version,
          remove,
          announcesItself: true,
        }),
      ]}
    />
  );
  return (
    <Page title={title} parent={{ title: t.title, to: '/events' }} actions={actions}>
      <Loaded query={query}>
        {(found) => (
          <Columns side={<EventDetails event={found} />}>
            {found.owner && <Owner owner={found.owner} group={found.group} />}
            {found.reminders.some(reachesNobody) && (
              <Notice tone="warning">{t.reachesNobody}</Notice>
            )}
            <Reminders event={found} />
            {isSeries(found) && <Occurrences key={found.key} event={found} mayChange={mayChange} />}
            <Exceptions event={found} mayChange={mayChange} />
          </Columns>
        )}
      </Loaded>
    </Page>
  );
}
