import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode, SubmitEvent } from 'react';
import { hasStatus } from '../api/query-client';
import type { Change } from '../api/use-change';
import { Notice } from './notice';
import { useWords } from './words';

export interface FormProps {
  change: Change;
  submit: string;
  /** The change cannot be undone. */
  danger?: boolean;
  disabled?: boolean;
  onCancel?: () => void;
  children?: ReactNode;
}

export function Form({
  change,
  submit,
  danger,
  disabled,
  onCancel,
  children,
}: FormProps): ReactNode {
  const words = useWords();
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    change.mutate();
  };
  return (
    <form onSubmit={onSubmit}>
      <Stack>
        {children}
        {change.error && (
          <Notice tone="error">
            {hasStatus(change.error, 412) ? words.stale : change.error.message}
          </Notice>
        )}
        <Group justify="flex-end" gap="xs" grow={!onCancel}>
          {onCancel && (
            <Button variant="default" onClick={onCancel}>
              {words.cancel}
            </Button>
          )}
          <Button
            type="submit"
            color={danger ? 'red.8' : undefined}
            loading={change.isPending}
            disabled={disabled}
          >
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
