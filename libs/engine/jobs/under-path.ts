import { ForbiddenException } from '@nestjs/common';
import { coded, underField } from '#platform/http';

/** Like `underField`, and also for what the caller or the group may not use. */
export function underPath(path: string, error: unknown): unknown {
  if (!(error instanceof ForbiddenException)) return underField(path, error);
  const { cause, field } = error.getResponse() as Partial<ReturnType<typeof coded>>;
  if (!cause || !path) return error;
  return new ForbiddenException(coded(cause, field ? `${path}.${field}` : path));
}
