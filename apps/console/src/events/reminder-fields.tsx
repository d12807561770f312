import {
  ActionIcon,
  Autocomplete,
  Box,
  Button,
  Checkbox,
  Fieldset,
  Group,
  NativeSelect,
  Paper,
  SimpleGrid,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Plus, SlidersHorizontal, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { DayRuleFields } from '../time/day-rule-fields';
import { ZoneInput } from '../time/zone-input';
import type { FormPart } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { MessageFields } from './message-fields';
import {
  attendeesOf,
  isMessage,
  newReminder,
  type ReminderValues,
  type Rows,
  withAttendees,
} from './reminder-values';
import { useEventTexts } from './texts';

const OPTIONS = ['timeZone', 'locale', 'calendar', 'atTime', 'quietFrom'] as const;
const FOLDED = [...OPTIONS, 'onDayOff', 'quietTo', 'to'] as const;
const HIDDEN = ['timeZone', 'locale', 'calendar', 'onDayOff', 'atTime', 'quietHours'];

interface ReminderRowProps {
  fields: FormPart<ReminderValues>;
  isForFeed: boolean;
  onRemove: () => void;
}

function ReminderRow({ fields, isForFeed, onRemove }: ReminderRowProps): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const { values, text, set, errorAt } = fields;
  const [isOpen, { open, toggle }] = useDisclosure();
  const isRefused = HIDDEN.some((name) => errorAt(name));
  const hasNote = FOLDED.some((name) => fields.noteAt(name));
  const sides = isForFeed ? { ...t.sides, alarms: t.atAlarms } : t.sides;
  return (
    <Stack gap="xs" w="100%">
      <Group gap="xs" align="flex-start">
        {values.side !== 'alarms' && (
          <TextInput
            required
            w={130}
            aria-label={t.offset}
            {...text('offset', '', 'before', 'after')}
          />
        )}
        <NativeSelect
          maw={values.side === 'alarms' ? undefined : 110}
          aria-label={t.side}
          {...fields.choice('side', sides)}
        />
        <TextInput
          flex="1 1 8rem"
          aria-label={t.recipient}
          placeholder={t.recipient}
          disabled={values.attendees}
          {...text('recipient', 'payload.to')}
        />
        <ActionIcon
          variant={OPTIONS.some((name) => values[name] !== '') ? 'filled' : 'subtle'}
          aria-label={t.options}
          title={t.options}
          aria-expanded={isOpen}
          onClick={toggle}
        >
          <SlidersHorizontal size={16} />
        </ActionIcon>
        <ActionIcon variant="subtle" color="gray" aria-label={words.remove} onClick={onRemove}>
          <X size={16} />
        </ActionIcon>
      </Group>
      {(!isMessage(values) || values.to) && (
        <Text size="xs" c="dimmed">
          {isMessage(values) ? `${t.sendTo}: ${values.to}` : values.kept.handler}
        </Text>
      )}
      {isForFeed && (
        <Checkbox
          label={t.toAttendees}
          checked={values.attendees}
          onChange={({ target }) => set({ attendees: target.checked })}
        />
      )}
      {(isOpen || isRefused || hasNote) && (
        <Paper p="sm" role="group" aria-label={t.options} onFocus={open}>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <ZoneInput placeholder={t.asEvent} {...text('timeZone')} />
            <Autocomplete label={t.locale} data={['en', 'zh-CN']} {...text('locale')} />
            <DayRuleFields fields={fields} hasOffset />
            {isMessage(values) && (
              <TextInput label={t.sendTo} placeholder={t.recipient} {...text('to')} />
            )}
          </SimpleGrid>
          {isMessage(values) && (
            <Box mt="sm">
              <MessageFields rows={[fields]} set={set} />
            </Box>
          )}
        </Paper>
      )}
    </Stack>
  );
}

interface ReminderFieldsProps {
  fields: Pick<FormPart<Rows>, 'values' | 'set' | 'row'>;
  /** For a new reminder that has no other to copy its message from. */
  firstChannel: string;
  /** A feed's rules can also go by a meeting's alarms and attendees. */
  isForFeed?: boolean;
}

export function ReminderFields(props: ReminderFieldsProps): ReactNode {
  const t = useEventTexts();
  const { fields, firstChannel, isForFeed = false } = props;
  const { reminders } = fields.values;
  const setRows = (rows: ReminderValues[]): void => fields.set({ reminders: rows });
  const rows = reminders.map((reminder, index) =>
    fields.row(`reminders[${index}]`, reminder, (changes) =>
      setRows(reminders.with(index, { ...reminder, ...changes })),
    ),
  );
  const messages = rows.filter(({ values }) => isMessage(values));
  const { channel = firstChannel, subject = '', text = '' } = messages.at(-1)?.values ?? {};
  const another = newReminder({ channel, subject, text });
  const hasModel = messages.length > 0 || attendeesOf(reminders).length > 0;
  return (
    <Fieldset legend={t.reminders} px="sm">
      <Stack gap="sm" align="flex-start">
        {!isForFeed && (
          <TagsInput
            w="100%"
            label={t.attendees}
            description={t.attendeesHint}
            value={attendeesOf(reminders)}
            onChange={(names) =>
              setRows(withAttendees(hasModel ? reminders : [...reminders, another], names))
            }
          />
        )}
        {rows.map((row, index) => (
          <ReminderRow
            key={index}
            fields={row}
            isForFeed={isForFeed}
            onRemove={() => setRows(reminders.toSpliced(index, 1))}
          />
        ))}
        <Button
          variant="subtle"
          size="xs"
          leftSection={<Plus size={14} />}
          onClick={() => setRows([...reminders, another])}
        >
          {t.addReminder}
        </Button>
        {messages.length > 0 && (
          <MessageFields
            rows={messages}
            set={(changes) =>
              setRows(reminders.map((row) => (isMessage(row) ? { ...row, ...changes } : row)))
            }
          />
        )}
      </Stack>
    </Fieldset>
  );
}
