import type { Type } from '@nestjs/common';
import { getMetadataStorage, isObject, validateSync } from 'class-validator';
import { isLosslessNumber } from 'lossless-json';
import { storable } from '#platform/json';
import { InputError, underField } from './input-error';
import type { Cause } from './problems';

/** Brings a given value into the form that its field's validators expect, where that is safe. */
export type Coercion = (value: unknown, name: string) => unknown;

/** What is wrong with a value, if anything. */
export type Fault = Cause | string | undefined;

export interface FieldRule {
  coerce: Coercion;
  fault: (value: unknown) => Fault;
  /** Null is a value here. In other fields it means the same as leaving the field out. */
  keepsNull: boolean;
}

const rulesByClass = new WeakMap<object, Map<string, FieldRule>>();

function rulesOf(prototype: object | null): Map<string, FieldRule> {
  if (prototype === null) return new Map();
  return rulesByClass.get(prototype) ?? rulesOf(Object.getPrototypeOf(prototype) as object | null);
}

export function declareField(prototype: object, name: string, rule: FieldRule): void {
  rulesByClass.set(prototype, new Map(rulesOf(prototype)).set(name, rule));
}

export function isInputClass(type: Type): boolean {
  return rulesOf(type.prototype as object).size > 0;
}

export function fieldNamesOf(type: Type): string[] {
  return [...rulesOf(type.prototype as object).keys()];
}

/**
 * For each object, class-validator looks for base classes among all the classes that it knows, which
 * took a fifth of a bulk create. So it is asked once for each input class. Other classes, such as
 * those of a user's app, are left to it.
 */
function rememberValidators(): void {
  const storage = getMetadataStorage();
  const find = storage.getTargetValidationMetadatas.bind(storage);
  const known = new WeakMap<object, ReturnType<typeof find>>();
  storage.getTargetValidationMetadatas = (type, schema, always, isStrict, fields) => {
    if (!fields?.length || !isInputClass(type as Type))
      return find(type, schema, always, isStrict, fields);
    const all = known.get(type) ?? find(type, schema, always, false);
    known.set(type, all);
    return all.filter((validator) => validator.always ?? fields.includes(validator.propertyName));
  };
}
rememberValidators();

/** Checks plain data against an input class, and gives an instance of it or throws the first fault. */
export function readInput<T extends object>(type: Type<T>, plain: unknown): T {
  if (!isObject(plain) || isLosslessNumber(plain))
    throw new InputError('', {
      code: 'wrongType',
      expected: 'object',
      message: 'must be an object',
    });

  const rules = rulesOf(type.prototype as object);
  const input = new type() as Record<string, unknown>;
  for (const name of Object.keys(plain)) {
    const value = (plain as Record<string, unknown>)[name];
    const rule = rules.get(name);
    if (!rule) {
      const known = [...rules.keys()].join(', ');
      throw new InputError(storable(name, 100), {
        code: 'unknownField',
        known,
        message: `is not a known field; the fields are ${known}`,
      });
    }
    if (value === undefined || (value === null && !rule.keepsNull)) continue;
    input[name] = value === null ? null : rule.coerce(value, name);
  }
  validate(input, rules);
  return input as T;
}

/** Reports a given field that is invalid before one that is missing. */
function validate(input: object, rules: Map<string, FieldRule>): void {
  // Each field is a group of its own. Visiting only the given ones keeps a bulk create fast.
  const given = Object.keys(input);
  const errors = validateSync(input, { groups: given, skipMissingProperties: true });
  const error = errors.find(({ property }) => given.includes(property)) ?? errors[0];
  if (!error) return;
  const value: unknown = error.value ?? undefined;
  const fault = value === undefined ? undefined : rules.get(error.property)?.fault(value);
  throw new InputError(error.property, fault ?? { code: 'required', message: 'is required' });
}

export function readNested<T extends object>(type: Type<T>, plain: unknown, field: string): T {
  try {
    return readInput(type, plain);
  } catch (error) {
    throw underField(field, error);
  }
}
