import type { Type } from '@nestjs/common';
import { getMetadataStorage, IS_DEFINED, type ValidationArguments } from 'class-validator';

/** Gives what is wrong with one field of `input`, if anything. */
type Constraint = (input: object) => string | undefined;

export interface Constraints {
  required: string[];
  byField: Map<string, Constraint[]>;
}

const constraintsByClass = new WeakMap<Type, Constraints>();

/**
 * The class-validator constraints of a class. `validateSync` gathers them anew for every object and
 * visits every field, given or not, which was a third of the cost of a bulk create.
 */
export function constraintsOf(type: Type): Constraints {
  const constraints = constraintsByClass.get(type) ?? gather(type);
  constraintsByClass.set(type, constraints);
  return constraints;
}

function gather(type: Type): Constraints {
  const storage = getMetadataStorage();
  const declarations = storage.getTargetValidationMetadatas(type, '', false, false);
  const required: string[] = [];
  const byField = new Map<string, Constraint[]>();

  for (const { name, propertyName: property, constraintCls, constraints } of declarations) {
    if (name === IS_DEFINED) required.push(property);
    for (const { instance } of storage.getTargetValidatorConstraints(constraintCls)) {
      const constraint: Constraint = (object) => {
        const value: unknown = Reflect.get(object, property);
        const subject: ValidationArguments = {
          value,
          object,
          property,
          constraints,
          targetName: type.name,
        };
        return instance.validate(value, subject) ? undefined : instance.defaultMessage?.(subject);
      };
      byField.set(property, [...(byField.get(property) ?? []), constraint]);
    }
  }
  return { required, byField };
}
