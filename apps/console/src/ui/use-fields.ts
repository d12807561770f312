import { type ChangeEvent, useState } from 'react';
import { stringifyJson } from '#platform/json';
import { TminusError } from '#sdk/client';
import { useErrorText } from '../problems/error-text';
import { useRefusalTexts } from '../problems/texts';

type TextNames<Values> = {
  [Name in keyof Values]: string extends Values[Name] ? Name : never;
}[keyof Values];
type Edit = string | ChangeEvent<{ value: string } & Element>;

export interface TextProps {
  value: string;
  onChange: (edit: Edit) => void;
  error?: string;
  'aria-invalid'?: boolean;
  description?: string;
}

/** The field that the API refused, such as `reminders[0].payload.to`, and why in the user's words. */
interface Refused {
  path: string;
  text: string;
}

export interface FormPart<Values> {
  values: Values;
  set: (changes: Partial<Values>) => void;
  /**
   * The props that tie a text input to one of the values. It shows a refusal of the API's field of
   * the same name or of anything in that, and of the fields that `paths` name. In a row, the
   * path '' names the row as a whole.
   */
  text: (name: TextNames<Values>, ...paths: string[]) => TextProps;
  /** The same refusal, for an input that does not hold text. */
  errorAt: (name: string, ...paths: string[]) => string | undefined;
  /** What somebody else has chosen where the user chose too, by its label among `choices`. */
  noteAt: (name: keyof Values, choices?: Record<string, string>) => string | undefined;
  /** The same values, for inputs whose fields the API has inside `path`. */
  under: (path: string) => FormPart<Values>;
  /** One row of a list, whose fields the API has inside `path`, such as `reminders[0]`. */
  row: <Row>(path: string, values: Row, set: (changes: Partial<Row>) => void) => FormPart<Row>;
}

/** What a `Form` needs of its fields. */
export interface FormState {
  isUnsaved: boolean;
  refuse: (error: Error | undefined) => void;
}

/** Gives values with both the user's changes and somebody else's. Lists of names need none. */
export type Merge<Values> = (initial: Values, typed: Values, theirs: Values) => Partial<Values>;

export interface Fields<Values> extends FormPart<Values>, FormState {
  initial: Values;
  isChanged: (...names: (keyof Values)[]) => boolean;
  /** Takes over the values that somebody else has stored, except where the user has typed others. */
  rebase: (theirs: Values, merge?: Merge<Values>) => void;
}

export function isSame(one: unknown, other: unknown): boolean {
  if ((one ?? null) === (other ?? null)) return true;
  return (
    one instanceof Object && other instanceof Object && stringifyJson(one) === stringifyJson(other)
  );
}

/** Their list, with the names that the user has added and without those that the user has removed. */
export function mergedNames(base: string[], typed: string[], theirs: string[]): string[] {
  const [before, kept] = [new Set(base), new Set(typed)];
  const added = typed.filter((name) => !before.has(name));
  return [...new Set([...theirs.filter((name) => kept.has(name) || !before.has(name)), ...added])];
}

function isNames(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Merges each value that is a list of names, such as tags or groups. */
function mergedLists<Values extends object>(
  initial: Values,
  typed: Values,
  theirs: Values,
): Partial<Values> {
  const lists = (Object.keys(typed) as (keyof Values)[]).flatMap((name) => {
    // Null stands for no limit, so two lists that replace it both begin empty.
    const [base, own, their] = [initial[name] ?? [], typed[name], theirs[name]];
    return isNames(base) && isNames(own) && isNames(their)
      ? [[name, mergedNames(base, own, their)]]
      : [];
  });
  return Object.fromEntries(lists) as Partial<Values>;
}

function inside(path: string, refused: Refused | undefined): Refused | undefined {
  if (!refused || !`${refused.path}.`.startsWith(`${path}.`)) return undefined;
  return { ...refused, path: refused.path.slice(path.length + 1) };
}

/** Ties inputs to values. `noteAt` gives what is shown at an input. */
function partOfForm<Values>(
  values: Values,
  set: FormPart<Values>['set'],
  refused?: Refused,
  noteAt: FormPart<Values>['noteAt'] = () => undefined,
): FormPart<Values> {
  const errorAt = (name: string, ...paths: string[]): string | undefined => {
    if (!refused) return undefined;
    const path = refused.path.replace(/\[\d+\]$/, '');
    if (path === name || paths.includes(path)) return refused.text;
    // What is inside a field, such as a payload, has the names that the user typed.
    const inner = inside(name, refused);
    return inner && `${inner.path}: ${inner.text}`;
  };
  return {
    values,
    set,
    errorAt,
    noteAt,
    text: (name, ...paths) => {
      const error = errorAt(String(name), ...paths);
      return {
        value: values[name] as string,
        onChange: (edit) =>
          set({ [name]: typeof edit === 'string' ? edit : edit.target.value } as Partial<Values>),
        ...(error && { error, 'aria-invalid': true }),
        ...(noteAt(name) && { description: noteAt(name) }),
      };
    },
    under: (path) => partOfForm(values, set, inside(path, refused), noteAt),
    row: (path, row, setRow) => partOfForm(row, setRow, inside(path, refused)),
  };
}

/** The values of a form. They are checked by the API, whose refusals name the field and the cause. */
export function useFields<Values extends object>(given: Values): Fields<Values> {
  const t = useRefusalTexts();
  const wordError = useErrorText();
  const [{ initial, values, contested }, setState] = useState({
    initial: given,
    values: given,
    contested: [] as (keyof Values)[],
  });
  const [error, refuse] = useState<Error>();
  const names = Object.keys(values) as (keyof Values)[];
  const isChanged = (...some: (keyof Values)[]): boolean =>
    some.some((name) => !isSame(values[name], initial[name]));

  const set = (changes: Partial<Values>): void => {
    setState((old) => ({ ...old, values: { ...old.values, ...changes } }));
    refuse(undefined);
  };
  const rebase: Fields<Values>['rebase'] = (theirs, merge): void =>
    setState((old) => {
      const typed = differing(old.initial, old.values);
      const changed = differing(old.initial, theirs);
      const merged = {
        ...mergedLists(old.initial, old.values, theirs),
        ...merge?.(old.initial, old.values, theirs),
      };
      return {
        initial: theirs,
        values: { ...theirs, ...typed, ...merged },
        contested: names.filter((name) => name in typed && name in changed && !(name in merged)),
      };
    });

  const path = error instanceof TminusError ? error.field : undefined;
  const refused = error && path ? { path, text: wordError(error) } : undefined;
  const noteAt: FormPart<Values>['noteAt'] = (name, choices) => {
    if (!contested.includes(name) || !isChanged(name)) return undefined;
    const theirs = String(initial[name]);
    return t.theirs(choices?.[theirs] ?? theirs);
  };
  return {
    ...partOfForm(values, set, refused, noteAt),
    initial,
    isChanged,
    isUnsaved: isChanged(...names),
    refuse,
    rebase,
  };
}

/** The fields of `after` that differ, so that a request leaves the others as they are by then. */
export function differing<Body extends object>(before: Body, after: Body): Partial<Body> {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    !isSame(value, before[name as keyof Body]);
  return Object.fromEntries(Object.entries(after).filter(isChanged)) as Partial<Body>;
}

/** A field that was left blank is not sent. */
export function unlessBlank(text: string): string | undefined {
  return text.trim() || undefined;
}

export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => unlessBlank(line) ?? []);
}

/** What was pasted or typed through an input method can be a whole list. */
export function newNamesIn(typed: readonly string[], known: readonly string[]): string[] {
  const isNew = (name: string): boolean => !known.includes(name);
  const names = typed.filter(isNew).flatMap((text) => linesOf(text.replace(/[,;，；、]/g, '\n')));
  return [...new Set(names)].filter(isNew);
}
