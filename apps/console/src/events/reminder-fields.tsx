import { ActionIcon, Button, Fieldset, Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { choicesOf } from '../ui/choices';
import { useWords } from '../ui/words';
import { useEventTexts } from './texts';

export interface ReminderValues {
  offset: string;
  side: string;
  recipient: string;
}

export const FIRST_REMINDER: ReminderValues = { offset: '15m', side: 'before', recipient: '' };

interface ReminderFieldsProps {
  reminders: ReminderValues[];
  onChange: (reminders: ReminderValues[]) => void;
}

export function ReminderFields({ reminders, onChange }: ReminderFieldsProps): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  return (
    <Fieldset legend={t.reminders} px="sm">
      <Stack gap="xs" align="flex-start">
        {reminders.map((reminder, index) => {
          const field = (name: keyof ReminderValues): object => ({
            'aria-label': t[name],
            value: reminder[name],
            onChange: ({ target }: { target: { value: string } }) =>
              onChange(reminders.with(index, { ...reminder, [name]: target.value })),
          });
          return (
            <Group key={index} gap="xs" w="100%">
              <TextInput required w={72} {...field('offset')} />
              <NativeSelect data={choicesOf(t.sides)} {...field('side')} />
              <TextInput flex="1 1 10rem" placeholder={t.recipient} {...field('recipient')} />
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={words.remove}
                onClick={() => onChange(reminders.toSpliced(index, 1))}
              >
                <X size={16} />
              </ActionIcon>
            </Group>
          );
        })}
        <Button
          variant="subtle"
          size="xs"
          leftSection={<Plus size={14} />}
          onClick={() => onChange([...reminders, FIRST_REMINDER])}
        >
          {t.addReminder}
        </Button>
      </Stack>
    </Fieldset>
  );
}
