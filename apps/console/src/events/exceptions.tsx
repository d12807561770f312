import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ScheduledEvent, WrittenEvent } from '#sdk/client';
import { api } from '../api/client';
import { announce } from '../api/use-change';
import { TIME_FORMAT, useFormats } from '../time/format';
import { Time } from '../time/time';
import { ActionMenu } from '../ui/actions';
import { type Column, DataTable } from '../ui/data-table';
import { Section } from '../ui/section';
import { StateBadge } from '../ui/state-badge';
import { useWords } from '../ui/words';
import { useEventTexts } from './texts';

type Exception = ScheduledEvent['exceptions'][number];

export interface SeriesProps {
  event: ScheduledEvent;
  mayChange: boolean;
}

export function exceptionOf(event: ScheduledEvent, occurrence: string): Exception | undefined {
  return event.exceptions.find((exception) => exception.occurrence === occurrence);
}

/** The event's exceptions, with the changed one last. With null, or with nothing left of it, it is left out. */
export function exceptionsWith(
  event: ScheduledEvent,
  occurrence: string,
  changes: Partial<Exception> | null,
): (Partial<Exception> & { occurrence: string })[] {
  const own = exceptionOf(event, occurrence);
  const others = event.exceptions.filter((exception) => exception !== own);
  const changed = changes && { ...own, ...changes, occurrence };
  return changed?.startTime || changed?.title || changed?.cancelled ? [...others, changed] : others;
}

/** Changes one occurrence, or with null puts it back as the rule has it. */
export async function changeOccurrence(
  { key, group }: ScheduledEvent,
  occurrence: string,
  changes: Partial<Exception> | null,
): Promise<WrittenEvent> {
  // The API takes the whole list, which somebody may have added to since the page was drawn.
  const stored = await api.events.get(key, { group });
  const exceptions = exceptionsWith(stored, occurrence, changes);
  return api.events.change(key, { exceptions }, { group, ifVersion: stored.version });
}

export function Exceptions({ event, mayChange }: SeriesProps): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const { zoned } = useFormats();
  const zone = event.timeZone;
  const columns: Column<Exception>[] = [
    {
      title: t.was,
      tight: true,
      cell: ({ occurrence }) => <Time value={occurrence} zone={zone} />,
    },
    {
      title: t.becomes,
      cell: ({ cancelled, startTime, title }) =>
        cancelled ? (
          <StateBadge state="cancelled" />
        ) : (
          <div>
            {startTime && <Time value={startTime} zone={zone} />} {title}
          </div>
        ),
    },
    {
      title: words.actions,
      actions: true,
      cell: ({ occurrence }) => (
        <ActionMenu
          subject={`${t.exception} ${zoned(occurrence, zone).toFormat(TIME_FORMAT)}`}
          actions={[
            mayChange && {
              label: t.undo,
              icon: Undo2,
              act: () =>
                changeOccurrence(event, occurrence, null).then(() => announce(words.saved)),
            },
          ]}
        />
      ),
    },
  ];
  return (
    event.exceptions.length > 0 && (
      <Section flush title={t.exceptions}>
        <DataTable
          rows={event.exceptions}
          columns={columns}
          keyOf={({ occurrence }) => occurrence}
        />
      </Section>
    )
  );
}
