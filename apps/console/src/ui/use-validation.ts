import type { ComponentProps, SubmitEvent } from 'react';
import { flushSync } from 'react-dom';
import { usePreferences } from '../preferences/preferences';
import { INPUT_TEXTS } from '../problems/input-texts';

/** Takes back only its own request. An input may have set a fault for itself. */
function stopAsking(input: HTMLInputElement): void {
  const isAsked = Object.values(INPUT_TEXTS.required).includes(input.validationMessage);
  if (isAsked) input.setCustomValidity('');
}

/**
 * Gives the props of a form that is submitted once its required inputs are filled. Left to itself,
 * the browser would ask for them in its own language rather than the console's.
 */
export function useValidation(
  submit: (form: HTMLFormElement) => void,
): Pick<ComponentProps<'form'>, 'noValidate' | 'onInput' | 'onSubmit'> {
  const text = INPUT_TEXTS.required[usePreferences().language];
  return {
    noValidate: true,
    onInput: ({ target }) => stopAsking(target as HTMLInputElement),
    onSubmit(event: SubmitEvent<HTMLFormElement>) {
      event.preventDefault();
      event.stopPropagation();
      const form = event.currentTarget;
      for (const input of form.querySelectorAll<HTMLInputElement>('input, textarea, select')) {
        if (input.validity.valueMissing) input.setCustomValidity(text);
        else stopAsking(input);
      }
      // This opens a fold that an input is in, so that the browser can point at it.
      flushSync(() => form.checkValidity());
      if (form.reportValidity()) submit(form);
    },
  };
}
