import { Text, TextInput } from '@mantine/core';
import { CalendarSync, CalendarX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Occurrence, ScheduledEvent } from '#sdk/client';
import { api } from '../api/client';
import { usePages } from '../api/use-pages';
import { useSave } from '../api/use-save';
import { DueNotes } from '../time/due-notes';
import { inZone, TIME_FORMAT, useFormats } from '../time/format';
import { Time } from '../time/time';
import { TimeInput } from '../time/time-input';
import { ActionMenu, type Actions } from '../ui/actions';
import { ConfirmDialog } from '../ui/confirm-dialog';
import type { Column } from '../ui/data-table';
import { type Closable, Dialog } from '../ui/dialog';
import { Empty } from '../ui/empty';
import { Form } from '../ui/form';
import { Notice } from '../ui/notice';
import { PagedTable } from '../ui/paged-table';
import { Section } from '../ui/section';
import { differing } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { reloadEvent } from './event-values';
import { changeOccurrence, exceptionOf, exceptionsWith, type SeriesProps } from './exceptions';
import { ReminderBadge } from './reminder-badge';
import { useEventTexts } from './texts';
import { useOutcome } from './use-outcome';

interface OccurrenceProps {
  event: ScheduledEvent;
  item: Occurrence;
}

function zoneOf({ timeZone }: ScheduledEvent): string {
  return timeZone ?? 'UTC';
}

function OccurrenceDialog({ event, item, onClose }: Closable & OccurrenceProps): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const tell = useOutcome();
  const { occurrence } = item;
  const {
    fields,
    change,
    record = event,
  } = useSave<ScheduledEvent, Record<'startTime' | 'title', string>>({
    record: event,
    valuesOf(stored = event) {
      const own = exceptionOf(stored, occurrence);
      return {
        startTime: inZone(own?.startTime ?? occurrence, zoneOf(stored)).toFormat(TIME_FORMAT),
        title: own?.title ?? stored.title ?? '',
      };
    },
    reload: reloadEvent,
    async save({ initial, values }, options, stored = event) {
      const { key, group } = stored;
      const exceptions = exceptionsWith(stored, occurrence, differing(initial, values));
      tell(words.saved, await api.events.change(key, { exceptions }, { ...options, group }));
    },
    onDone: onClose,
  });
  const { text, isChanged } = fields;
  const isCancelled = exceptionOf(record, occurrence)?.cancelled ?? false;
  const path = `exceptions[${exceptionsWith(record, occurrence, null).length}]`;
  return (
    <Dialog title={t.moveOccurrence} onClose={onClose}>
      <Form
        change={change}
        fields={fields}
        submit={words.save}
        disabled={isCancelled || !isChanged('startTime', 'title')}
      >
        {isCancelled && <Notice tone="warning">{t.wasCancelled}</Notice>}
        <TimeInput
          required
          data-autofocus
          label={t.newStart}
          description={zoneOf(record)}
          {...text('startTime', `${path}.startTime`)}
        />
        <TextInput label={words.title} {...text('title', `${path}.title`)} />
      </Form>
    </Dialog>
  );
}

function Start({ event, item }: OccurrenceProps): ReactNode {
  const t = useEventTexts();
  return (
    <div>
      <Time value={item.startTime} zone={event.timeZone} format={`${TIME_FORMAT} ccc`} />
      {item.title !== event.title && <Text>{item.title}</Text>}
      {item.startTime !== item.occurrence && (
        <Text size="xs" c="dimmed">
          {t.was} <Time value={item.occurrence} zone={event.timeZone} />
        </Text>
      )}
    </div>
  );
}

/** A meeting's many attendees share a few due times, and each is shown once. */
function DueTimes({ event, item }: OccurrenceProps): ReactNode {
  const inOrder = item.reminders.toSorted((a, b) => a.dueAt.localeCompare(b.dueAt));
  const distinct = new Map(
    inOrder.map((one) => [`${one.dueAt} ${one.state} ${one.channels?.length === 0}`, one]),
  );
  return (
    <div>
      {[...distinct].map(([key, reminder]) => {
        const zone = reminder.timeZone ?? event.timeZone;
        return (
          <div key={key}>
            <Time value={reminder.dueAt} zone={zone} />{' '}
            {reminder.state !== 'pending' && <ReminderBadge reminder={reminder} />}
            <DueNotes due={reminder} zone={zone} />
          </div>
        );
      })}
    </div>
  );
}

export function Occurrences({ event, mayChange }: SeriesProps): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const tell = useOutcome();
  const { zoned } = useFormats();
  const { key, group } = event;
  const pages = usePages(`occurrences of ${key}`, { group, limit: 10 }, (query, options) =>
    api.events.occurrences(key, query, options),
  );
  const nameOf = ({ startTime }: Occurrence): string =>
    zoned(startTime, event.timeZone).toFormat(TIME_FORMAT);
  const actionsOf = (item: Occurrence): Actions => [
    {
      label: t.moveOccurrence,
      icon: CalendarSync,
      dialog: (close) => <OccurrenceDialog event={event} item={item} onClose={close} />,
    },
    {
      label: t.cancelOccurrence,
      icon: CalendarX,
      danger: true,
      dialog: (close) => (
        <ConfirmDialog
          title={nameOf(item)}
          consequence={t.cancellation}
          submit={t.cancelOccurrence}
          act={async () =>
            tell(words.saved, await changeOccurrence(event, item.occurrence, { cancelled: true }))
          }
          onClose={close}
        />
      ),
    },
  ];
  const columns: Column<Occurrence>[] = [
    { title: t.startTime, cell: (item) => <Start event={event} item={item} /> },
    { title: t.reminders, cell: (item) => <DueTimes event={event} item={item} /> },
    {
      title: words.actions,
      actions: true,
      cell: (item) => mayChange && <ActionMenu subject={nameOf(item)} actions={actionsOf(item)} />,
    },
  ];
  return (
    <Section flush title={t.occurrences}>
      <PagedTable
        pages={pages}
        columns={columns}
        keyOf={({ occurrence }) => occurrence}
        empty={<Empty title={t.noOccurrences} />}
      />
    </Section>
  );
}
