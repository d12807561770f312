import { type ChangeEvent, useState } from 'react';

type TextNames<Values> = {
  [Name in keyof Values]: string extends Values[Name] ? Name : never;
}[keyof Values];
type Edit = string | ChangeEvent<{ value: string } & Element>;

export interface Fields<Values> {
  values: Values;
  set: (changes: Partial<Values>) => void;
  /** The props that tie a text input to one of the values. */
  text: (name: TextNames<Values>) => { value: string; onChange: (edit: Edit) => void };
  isChanged: (...names: (keyof Values)[]) => boolean;
}

/** The values of a form. They are checked by the API, whose refusals name the field and the cause. */
export function useFields<Values extends object>(given: Values): Fields<Values> {
  const [initial] = useState(given);
  const [values, setValues] = useState(given);
  const set = (changes: Partial<Values>): void => setValues((old) => ({ ...old, ...changes }));
  return {
    values,
    set,
    text: (name) => ({
      value: values[name] as string,
      onChange: (edit) =>
        set({ [name]: typeof edit === 'string' ? edit : edit.target.value } as Partial<Values>),
    }),
    isChanged: (...names) => names.some((name) => values[name] !== initial[name]),
  };
}

/** A field that was left blank is not sent. */
export function unlessBlank(text: string): string | undefined {
  return text.trim() || undefined;
}

export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => unlessBlank(line) ?? []);
}
