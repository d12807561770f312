/** Finds placeholders such as `{{title}}` in a template, and the values that they name. */
import { isObject } from 'class-validator';
import { isLosslessNumber } from 'lossless-json';
import { InputError } from '#platform/http';

/** A Chinese keyboard types the wide braces. */
const PLACEHOLDER = /[{｛]{2}([^{}｛｝]{1,200})[}｝]{2}/g;

/** A small payload that names a long field many times would otherwise fill the memory. */
const MAX_INSERTED_LENGTH = 1_000_000;
const OF_AN_EVENT = /^(event\.|(title|key|startTime|date|time|timeZone)$)/i;

export type OnFault = (fault: InputError) => void;

/** Makes a value fit for its place. `offset` is where its placeholder is in the template. */
export type Encoder = (value: string, offset: number) => string;

export interface Values {
  /** What tminus knows, which comes before the payload's fields. */
  known: object;
  payload: object;
}

function member(holder: unknown, name: string): unknown {
  if (typeof holder !== 'object' || holder === null || isLosslessNumber(holder)) return undefined;
  const key = Object.hasOwn(holder, name)
    ? name
    : Object.keys(holder).find((one) => one.toLowerCase() === name.toLowerCase());
  return key === undefined ? undefined : Reflect.get(holder, key);
}

function lookUp(holder: object, path: string): unknown {
  const names = path.replace(/\[(\d+)\]/g, '.$1').split('.');
  return member(holder, path) ?? names.reduce<unknown>(member, holder);
}

function whyUnfilled(name: string, value: unknown): string {
  if (value !== undefined && value !== null) return 'is an object or a list; name a part of it';
  if (/^recipient$/i.test(name)) return 'needs a recipient; give `to`';
  const missing = 'the payload has no value of that name';
  return OF_AN_EVENT.test(name)
    ? `needs a reminder's event, and ${missing}`
    : `cannot be filled: ${missing}`;
}

/** Fills in the templates of one field. A placeholder that has no value is a fault, and stays. */
export class Placeholders {
  private readonly found = new Map<string, string | undefined>();
  private inserted = 0;

  constructor(
    private readonly field: string,
    private readonly values: Values,
    private readonly onFault: OnFault,
  ) {}

  /** Makes one pass, so that a value which looks like a placeholder stays as it is. */
  fill(template: string, encode: Encoder = (value) => value): string {
    return template.replace(PLACEHOLDER, (whole, spelled: string, offset: number) => {
      const name = spelled.trim();
      if (!this.found.has(name)) this.found.set(name, this.find(name));
      const value = this.found.get(name);
      if (value === undefined) return whole;
      this.inserted += value.length;
      if (this.inserted <= MAX_INSERTED_LENGTH) return encode(value, offset);
      throw new InputError(this.field, {
        code: 'tooLong',
        max: MAX_INSERTED_LENGTH,
        message: `may have at most ${MAX_INSERTED_LENGTH} characters put in`,
      });
    });
  }

  /** For a part of a template in which no value may go. */
  refuse(template: string, reason: string): string {
    const [first] = template.match(PLACEHOLDER) ?? [];
    if (first)
      this.onFault(
        new InputError(this.field, {
          code: 'badPlaceholder',
          placeholder: first,
          message: `${first} ${reason}`,
        }),
      );
    return template;
  }

  private find(name: string): string | undefined {
    const { known, payload } = this.values;
    const value = lookUp(known, name) ?? lookUp(payload, name) ?? null;
    const isWhole = Array.isArray(value) || (isObject(value) && !isLosslessNumber(value));
    if (value !== null && !isWhole) return (value as { toString(): string }).toString();
    this.onFault(
      new InputError(this.field, {
        code: 'badPlaceholder',
        placeholder: `{{${name}}}`,
        message: `{{${name}}} ${whyUnfilled(name, value)}`,
      }),
    );
    return undefined;
  }
}
