import { SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { ScheduledEvent } from '#sdk/client';
import { useSave } from '../api/use-save';
import { GroupInput, useFirstGroup } from '../settings/groups/group-inputs';
import { QuietHoursFields } from '../time/day-rule-fields';
import { RuleInput } from '../time/rule-input';
import { TimeInput } from '../time/time-input';
import { ZoneInput } from '../time/zone-input';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { keyedPath } from '../ui/keyed-path';
import { useWords } from '../ui/words';
import { Effects } from './effects';
import { type EventValues, reloadEvent, saveEvent, valuesOf } from './event-values';
import { mergedReminders } from './merged-reminders';
import { WithFirstChannel } from './message-fields';
import { ReminderFields } from './reminder-fields';
import { useEventTexts } from './texts';
import { useOutcome } from './use-outcome';

type EventDialogProps = Closable & { event?: ScheduledEvent };

function EventForm(props: EventDialogProps & { group: string; channel: string }): ReactNode {
  const { event, group, channel, onClose } = props;
  const t = useEventTexts();
  const words = useWords();
  const navigate = useNavigate();
  const tell = useOutcome();
  const { fields, change, record } = useSave<ScheduledEvent, EventValues>({
    record: event,
    valuesOf: (stored) => valuesOf(stored, { group, channel }),
    reload: reloadEvent,
    merge: mergedReminders,
    save: async ({ values }, options, stored) => {
      const saved = await saveEvent(stored, values, options);
      tell(words.saved, saved);
      if (!stored) await navigate(keyedPath('events', saved));
    },
    onDone: onClose,
  });
  const { values, text, isUnsaved } = fields;

  return (
    <Form change={change} fields={fields} submit={event ? words.save : words.create}>
      <TextInput data-autofocus label={words.title} {...text('title')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {!event && (
          <>
            <TextInput required label={words.key} description={t.keyHint} {...text('key')} />
            <GroupInput {...text('group')} />
          </>
        )}
        <TimeInput required label={t.startTime} {...text('startTime')} />
        <ZoneInput {...text('timeZone')} />
        <RuleInput placeholder={t.once} {...text('rrule')} />
        <QuietHoursFields fields={fields} />
      </SimpleGrid>
      <ReminderFields fields={fields} firstChannel={channel} />
      {isUnsaved && values.key !== '' && (
        <Effects
          values={values}
          isRefused={change.isError}
          dryRun={(typed, options) => saveEvent(record, typed, { ...options, ifAbsent: !record })}
        />
      )}
    </Form>
  );
}

/** Edits `event`, or creates one. */
export function EventDialog({ event, onClose }: EventDialogProps): ReactNode {
  const t = useEventTexts();
  const firstGroup = useFirstGroup();
  const group = event?.group ?? firstGroup;
  return (
    <WithFirstChannel group={group}>
      {(channel) => (
        <Dialog title={event ? t.editEvent : t.newEvent} size="xl" onClose={onClose}>
          <EventForm event={event} group={group} channel={channel} onClose={onClose} />
        </Dialog>
      )}
    </WithFirstChannel>
  );
}
