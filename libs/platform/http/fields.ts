/**
 * One decorator per kind of field in an input class. Each says at once how the value is read, how
 * it is validated, and how the OpenAPI document describes it.
 */
import type { Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { isBoolean, IsDefined, isInt, isString, ValidateBy } from 'class-validator';
import { isLosslessNumber } from 'lossless-json';
import { isStorable } from '#platform/json';
import { approximateMs, durationMs, readOffsetDuration, ScheduleError, tidy } from '#schedule';
import { type Coercion, declareField, type Fault, readNested } from './read-input';

export interface FieldOptions {
  description?: string;
  /** Also puts the field in the example of every body that has it. */
  example?: unknown;
  required?: boolean;
  /** Keeps a null, which otherwise means the same as leaving the field out. */
  nullable?: boolean;
}

interface FieldKind {
  schema: ApiPropertyOptions;
  /** For a required field that has none of its own. */
  example?: unknown;
  coerce?: Coercion;
  fault: (value: unknown) => Fault;
}

const NAME = /^[\p{L}\p{N}_$][\p{L}\p{M}\p{N}_$.:/ -]*$/u;

export function Field(options: FieldOptions, kind: FieldKind): PropertyDecorator {
  const { description, required = false, nullable = false } = options;
  const { example = required ? kind.example : undefined } = options;
  const { schema, coerce = (value: unknown) => value, fault } = kind;
  return (prototype, name) => {
    declareField(prototype, String(name), { coerce, keepsNull: nullable, fault });
    ApiProperty({ ...schema, description, example, required, nullable } as ApiPropertyOptions)(
      prototype,
      name,
    );
    if (required) IsDefined({ always: true })(prototype, name);
    ValidateBy(
      { name: 'field', validator: { validate: (value: unknown) => fault(value) === undefined } },
      { groups: [String(name)] },
    )(prototype, name);
  };
}

function numberAsText(value: unknown): unknown {
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  return isNumber || isLosslessNumber(value) ? value.toString() : value;
}

function trimmed(value: unknown): unknown {
  return isString(value) ? value.trim() : numberAsText(value);
}

function textFault(value: unknown, max: number, required = false): Fault {
  if (!isString(value)) return { code: 'wrongType', expected: 'text', message: 'must be text' };
  if (value.length > max)
    return { code: 'tooLong', max, message: `must have at most ${max} characters` };
  if (required && value.trim() === '') return { code: 'required', message: 'must not be blank' };
  return isStorable(value)
    ? undefined
    : { code: 'unstorable', message: 'must not contain U+0000 or half of a surrogate pair' };
}

function listFault(value: unknown, max: number): Fault {
  if (!Array.isArray(value))
    return { code: 'wrongType', expected: 'list', message: 'must be a list' };
  return value.length > max
    ? { code: 'tooMany', max, message: `must have at most ${max} items` }
    : undefined;
}

export function TextField(options: FieldOptions & { max: number }): PropertyDecorator {
  return Field(options, {
    schema: { type: String, maxLength: options.max },
    coerce: numberAsText,
    fault: (value) => textFault(value, options.max, options.required),
  });
}

/** Text or a list of texts, always read as a list. Text is split at `separator`, if there is one. */
export function TextListField(
  options: FieldOptions & { max: number; maxItems: number; separator?: RegExp },
): PropertyDecorator {
  const { separator } = options;
  const partsOf = (item: unknown): unknown[] => {
    const parts = separator && isString(item) ? item.split(separator).filter(trimmed) : [];
    return parts.length > 0 ? parts : [item];
  };
  return Field(options, {
    schema: { type: [String], maxItems: options.maxItems },
    coerce: (value) => [value].flat().flatMap(partsOf).map(trimmed),
    fault: (value) =>
      listFault(value, options.maxItems) ??
      (value as unknown[]).map((item) => textFault(item, options.max, true)).find(Boolean),
  });
}

/** The name of a handler, a group or the like. */
export function NameField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: String, maxLength: 255 },
    coerce: trimmed,
    fault: (value) =>
      textFault(value, 255, true) ??
      (NAME.test(value as string)
        ? undefined
        : {
            code: 'badCharacters',
            allowed: '_ $ . : / -',
            message: 'must be letters, digits and _ $ . : / - only',
          }),
  });
}

/** A business key. It is never trimmed, since that could make two keys equal and lose a job. */
export function KeyField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: String, maxLength: 255 },
    coerce: numberAsText,
    fault: (value) =>
      textFault(value, 255, true) ??
      (trimmed(value) === value
        ? undefined
        : { code: 'surroundingSpace', message: 'must not start or end with white space' }),
  });
}

/** Whether `text` can be the id of a row. */
export function isId(text: unknown): boolean {
  return isString(text) && /^\d{1,18}$/.test(text);
}

export function IdField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: String },
    example: '1',
    coerce: trimmed,
    fault: (value) => (isId(value) ? undefined : 'must be an id, which is all digits'),
  });
}

export function IntegerField(
  options: FieldOptions & { min: number; max: number },
): PropertyDecorator {
  const { min, max } = options;
  return Field(options, {
    schema: { type: 'integer', minimum: min, maximum: max },
    coerce(value) {
      const text = isString(value) ? tidy(value) : '';
      return /^[+-]?\d+(\.0*)?$/.test(text) ? Number(text) : value;
    },
    fault: (value) =>
      isInt(value) && (value as number) >= min && (value as number) <= max
        ? undefined
        : { code: 'outOfRange', min, max, message: `must be a whole number from ${min} to ${max}` },
  });
}

export function BooleanField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: Boolean },
    coerce(value) {
      const word = isString(value) ? value.trim().toLowerCase() : undefined;
      return word === 'true' || word === 'false' ? word === 'true' : value;
    },
    fault: (value) =>
      isBoolean(value)
        ? undefined
        : { code: 'wrongType', expected: 'boolean', message: 'must be true or false' },
  });
}

function choiceFor(value: unknown, choices: readonly string[]): unknown {
  const word = isString(value) ? value.trim().toLowerCase() : undefined;
  return choices.find((choice) => choice.toLowerCase() === word) ?? value;
}

function choiceFault(value: unknown, choices: readonly string[]): Fault {
  return choices.includes(value as string)
    ? undefined
    : {
        code: 'notAChoice',
        choices: choices.join(', '),
        message: `must be one of ${choices.join(', ')}`,
      };
}

export function ChoiceField(
  choices: readonly string[],
  options: FieldOptions = {},
): PropertyDecorator {
  return Field(options, {
    schema: { enum: [...choices] },
    coerce: (value) => choiceFor(value, choices),
    fault: (value) => choiceFault(value, choices),
  });
}

/** A list of choices, which a query string may give with commas or by repeating the name. */
export function ChoiceListField(
  choices: readonly string[],
  options: FieldOptions = {},
): PropertyDecorator {
  return Field(options, {
    schema: { enum: [...choices], isArray: true },
    coerce: (value) =>
      [value]
        .flat()
        .flatMap((item): unknown[] => (isString(item) ? item.split(',') : [item]))
        .map((item) => choiceFor(item, choices)),
    fault: (value) => (value as unknown[]).map((item) => choiceFault(item, choices)).find(Boolean),
  });
}

/** A time in any accepted form. Reading it needs a zone, so that is left to the caller. */
export function InstantField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: String, oneOf: [{ type: 'string' }, { type: 'number' }] },
    example: '2030-07-16T09:00:00Z',
    coerce: (value) => (typeof value === 'number' ? value : numberAsText(value)),
    fault: (value) => (typeof value === 'number' ? undefined : textFault(value, 100, true)),
  });
}

export function DurationField(
  options: FieldOptions & { min?: string; max?: string; businessDays?: boolean } = {},
): PropertyDecorator {
  const { min, max, businessDays } = options;
  const minMs = min ? durationMs(min) : 0;
  const maxMs = max ? durationMs(max) : Infinity;
  const durationFault = (text: string): Fault => {
    try {
      const ms = businessDays ? approximateMs(readOffsetDuration(text)) : durationMs(text);
      if (ms < minMs)
        return { code: 'durationTooShort', min: String(min), message: `must be at least ${min}` };
      return ms > maxMs
        ? { code: 'durationTooLong', max: String(max), message: `must be at most ${max}` }
        : undefined;
    } catch (error) {
      if (error instanceof ScheduleError) return error.cause;
      throw error;
    }
  };
  return Field(options, {
    // The format `duration` would allow only ISO 8601.
    schema: { type: String },
    example: '1m',
    coerce: trimmed,
    fault: (value) => textFault(value, 100, true) ?? durationFault(value as string),
  });
}

export function NestedField(type: Type<object>, options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type },
    coerce: (value, name) => readNested(type, value, name),
    fault: () => undefined,
  });
}

export function NestedListField(
  type: Type<object>,
  options: FieldOptions & { max: number },
): PropertyDecorator {
  return Field(options, {
    schema: { type: [type], maxItems: options.max },
    coerce: (value, name) =>
      listFault(value, options.max)
        ? value
        : (value as unknown[]).map((item, index) => readNested(type, item, `${name}[${index}]`)),
    fault: (value) => listFault(value, options.max),
  });
}
