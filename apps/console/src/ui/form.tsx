import { Box, Button, Group, Stack } from '@mantine/core';
import { type ReactNode, use, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Change } from '../api/use-change';
import { Refusal } from '../problems/refusal';
import { CloseContext } from './dialog';
import { useKeptWork } from './unsaved-work';
import type { FormState } from './use-fields';
import { useValidation } from './use-validation';
import { useWords } from './words';

export interface FormProps {
  change: Change;
  /** With these, the form keeps typed work from being lost, and shows a refusal at its field. */
  fields?: FormState;
  submit: string;
  /** The change cannot be undone. */
  danger?: boolean;
  disabled?: boolean;
  /** For a form that is a page. One in a dialog closes that. */
  onCancel?: () => void;
  children?: ReactNode;
}

/** Moves to the input that is marked as refused, and gives its label. */
function visitRefused(form: HTMLFormElement): string | undefined {
  const input = form.querySelector<HTMLInputElement>('[aria-invalid=true]');
  if (!input) return undefined;
  // This opens a fold that the input is in.
  flushSync(() => input.dispatchEvent(new Event('invalid')));
  input.focus();
  input.scrollIntoView({ block: 'center' });
  return input.ariaLabel ?? input.labels?.[0]?.firstChild?.textContent ?? undefined;
}

export function Form(props: FormProps): ReactNode {
  const { change, fields, submit, danger, disabled, onCancel, children } = props;
  const words = useWords();
  const [refusedLabel, setRefusedLabel] = useState<string>();
  // `isPending` is set a moment later, which a double click can beat.
  const isSubmitting = useRef(false);
  const isUnsaved = Boolean(fields?.isUnsaved) && !change.isSuccess;
  useKeptWork(isUnsaved, change.isPending);
  const cancel = use(CloseContext) ?? onCancel;

  const validation = useValidation((form) => {
    if (isSubmitting.current) return;
    isSubmitting.current = true;
    fields?.refuse(undefined);
    void change
      .mutateAsync()
      .catch((error: unknown) => {
        flushSync(() => fields?.refuse(error as Error));
        setRefusedLabel(visitRefused(form));
      })
      .finally(() => (isSubmitting.current = false));
  });
  return (
    <form {...validation}>
      <Stack>
        {children}
        {change.error && (
          // It stays in sight however long the form is.
          <Box
            pos="sticky"
            bottom={8}
            bg="var(--mantine-color-body)"
            bdrs="md"
            style={{ zIndex: 2 }}
          >
            <Refusal error={change.error} change={change} label={refusedLabel} />
          </Box>
        )}
        <Group justify="flex-end" gap="xs" grow={!cancel}>
          {cancel && (
            <Button variant="default" onClick={() => cancel(isUnsaved)}>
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
