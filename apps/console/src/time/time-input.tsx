import { ActionIcon, TextInput, type TextInputProps, VisuallyHidden } from '@mantine/core';
import { CalendarDays } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { translations } from '../preferences/translations';

const useTexts = translations({ en: { pick: 'Open the calendar' }, zh: { pick: '打开日历' } });

interface TimeInputProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  value: string;
  onChange: (value: string) => void;
}

/** Plain text, so that any time that the API reads can be pasted, with the browser's calendar. */
export function TimeInput({ value, onChange, ...props }: TimeInputProps): ReactNode {
  const t = useTexts();
  const picker = useRef<HTMLInputElement>(null);
  const isLocalTime = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?$/.test(value);
  return (
    <TextInput
      placeholder="YYYY-MM-DD hh:mm"
      autoComplete="off"
      {...props}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
      rightSection={
        <>
          <VisuallyHidden aria-hidden>
            <input
              ref={picker}
              type="datetime-local"
              tabIndex={-1}
              value={isLocalTime ? value.replace(' ', 'T').slice(0, 16) : ''}
              onChange={({ currentTarget }) => onChange(currentTarget.value.replace('T', ' '))}
            />
          </VisuallyHidden>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t.pick}
            onClick={() => picker.current?.showPicker()}
          >
            <CalendarDays size={16} />
          </ActionIcon>
        </>
      }
    />
  );
}
