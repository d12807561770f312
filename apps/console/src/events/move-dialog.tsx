import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { EventOptions, ScheduledEvent, WrittenEvent } from '#sdk/client';
import { api } from '../api/client';
import { useSave } from '../api/use-save';
import { inZone, LOCAL_ZONE, TIME_FORMAT } from '../time/format';
import { TimeInput } from '../time/time-input';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { useWords } from '../ui/words';
import { Effects } from './effects';
import { reloadEvent } from './event-values';
import { useEventTexts } from './texts';
import { useOutcome } from './use-outcome';

/** The API reads a local time in the event's zone. An event without one must not be given one. */
async function startTimeOf(text: string, { timeZone }: ScheduledEvent): Promise<string> {
  if (timeZone !== null) return text;
  const schedule = { at: text, timeZone: LOCAL_ZONE };
  const { next } = await api.schedules.preview({ schedule, from: 0 });
  return next[0] ?? text;
}

async function move(
  event: ScheduledEvent,
  time: string,
  options: EventOptions,
): Promise<WrittenEvent> {
  const startTime = await startTimeOf(time, event);
  return api.events.change(event.key, { startTime }, { ...options, group: event.group });
}

export function MoveDialog({ event, onClose }: Closable & { event: ScheduledEvent }): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const tell = useOutcome();
  const {
    fields,
    change,
    record = event,
  } = useSave<ScheduledEvent, { startTime: string }>({
    record: event,
    valuesOf: ({ startTime, timeZone } = event) => ({
      startTime: inZone(startTime, timeZone ?? LOCAL_ZONE).toFormat(TIME_FORMAT),
    }),
    reload: reloadEvent,
    save: async ({ values }, options, stored = event) =>
      tell(words.saved, await move(stored, values.startTime, options)),
    onDone: onClose,
  });
  const isMoved = fields.isChanged('startTime');

  return (
    <Dialog title={t.moveEvent} size="xl" onClose={onClose}>
      <Form change={change} fields={fields} submit={t.move} disabled={!isMoved}>
        <TimeInput
          required
          data-autofocus
          maw={320}
          label={t.newStart}
          description={record.timeZone ?? LOCAL_ZONE}
          {...fields.text('startTime', 'schedule.at')}
        />
        {isMoved ? (
          <Effects
            isRefused={change.isError}
            values={fields.values.startTime}
            dryRun={(time, options) => move(record, time, options)}
          />
        ) : (
          <Text c="dimmed">{t.movePrompt}</Text>
        )}
      </Form>
    </Dialog>
  );
}
