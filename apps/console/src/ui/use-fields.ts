import { type ChangeEvent, useState } from 'react';
import { stringifyJson } from '#platform/json';
import { TminusError } from '#sdk/client';
import { useErrorText } from '../problems/error-text';
import { useRefusalTexts } from '../problems/texts';
import { choicesOf } from './choices';
import { mergedLists } from './name-lists';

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

export interface Contested<Values> {
  /** What somebody else has stored in the fields that the user has changed too. */
  theirs?: Partial<Values>;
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
  /** The same for a select, with its options from their labels by value. */
  choice: (
    name: TextNames<Values>,
    labels: Record<string, string>,
  ) => TextProps & { data: ReturnType<typeof choicesOf> };
  /** The same refusal, for an input that does not hold text. */
  errorAt: (name: string, ...paths: string[]) => string | undefined;
  /** What somebody else has chosen where the user chose too, by its label among `labels`. */
  noteAt: (name: keyof Values, labels?: Record<string, string>) => string | undefined;
  /** The same values, for inputs whose fields the API has inside `path`. */
  under: (path: string) => FormPart<Values>;
  /** One row of a list, whose fields the API has inside `path`, such as `reminders[0]`. */
  row: <Row extends Contested<Row>>(
    path: string,
    values: Row,
    set: (changes: Partial<Row>) => void,
  ) => FormPart<Row>;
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

function inside(path: string, refused: Refused | undefined): Refused | undefined {
  if (!refused || !`${refused.path}.`.startsWith(`${path}.`)) return undefined;
  return { ...refused, path: refused.path.slice(path.length + 1) };
}

interface Remarks<Values> extends Contested<Values> {
  refused: Refused | undefined;
  /** Words the note on what somebody else has stored. */
  wordNote: (theirs: string) => string;
}

/** Ties inputs to values. */
function partOfForm<Values>(
  values: Values,
  set: FormPart<Values>['set'],
  remarks: Remarks<Values>,
): FormPart<Values> {
  const { refused, theirs, wordNote } = remarks;
  const noteAt: FormPart<Values>['noteAt'] = (name, labels) => {
    if (!theirs || !(name in theirs) || isSame(values[name], theirs[name])) return undefined;
    const stored = String(theirs[name]);
    return wordNote(labels?.[stored] ?? stored);
  };
  const errorAt = (name: string, ...paths: string[]): string | undefined => {
    if (!refused) return undefined;
    const path = refused.path.replace(/\[\d+\]$/, '');
    if (path === name || paths.includes(path)) return refused.text;
    // What is inside a field, such as a payload, has the names that the user typed.
    const inner = inside(name, refused);
    return inner && `${inner.path}: ${inner.text}`;
  };
  const text: FormPart<Values>['text'] = (name, ...paths) => {
    const error = errorAt(String(name), ...paths);
    return {
      value: values[name] as string,
      onChange: (edit) =>
        set({ [name]: typeof edit === 'string' ? edit : edit.target.value } as Partial<Values>),
      ...(error && { error, 'aria-invalid': true }),
      ...(noteAt(name) && { description: noteAt(name) }),
    };
  };
  return {
    values,
    set,
    errorAt,
    noteAt,
    text,
    choice: (name, labels) => ({
      ...text(name),
      data: choicesOf(labels),
      description: noteAt(name, labels),
    }),
    under: (path) => partOfForm(values, set, { ...remarks, refused: inside(path, refused) }),
    row: (path, row, setRow) =>
      partOfForm(row, setRow, { refused: inside(path, refused), theirs: row.theirs, wordNote }),
  };
}

/** The values of a form. They are checked by the API, whose refusals name the field and the cause. */
export function useFields<Values extends object>(given: Values): Fields<Values> {
  const t = useRefusalTexts();
  const wordError = useErrorText();
  const [{ initial, values, contested }, setState] = useState({
    initial: given,
    values: given,
    contested: {} as Partial<Values>,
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
      const merged = {
        ...mergedLists(old.initial, old.values, theirs),
        ...merge?.(old.initial, old.values, theirs),
      };
      return {
        initial: theirs,
        values: { ...theirs, ...typed, ...merged },
        contested: contestedIn(old.initial, old.values, theirs, merged),
      };
    });

  const path = error instanceof TminusError ? error.field : undefined;
  const refused = error && path ? { path, text: wordError(error) } : undefined;
  return {
    ...partOfForm(values, set, { refused, theirs: contested, wordNote: t.theirs }),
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

/** Their values of the fields that both have changed, but for those that have been merged. */
export function contestedIn<Values extends object>(
  base: Values,
  typed: Values,
  theirs: Values,
  merged: Partial<Values> = {},
): Partial<Values> {
  const own = differing(base, typed);
  const changes = Object.entries(differing(base, theirs));
  return Object.fromEntries(
    changes.filter(([name]) => name in own && !(name in merged)),
  ) as Partial<Values>;
}

/** A field that was left blank is not sent. */
export function unlessBlank(text: string): string | undefined {
  return text.trim() || undefined;
}
