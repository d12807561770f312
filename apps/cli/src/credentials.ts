import { type INestApplicationContext, Logger } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { EngineModule } from '#engine';
import {
  AccessModule,
  ApiKeyInput,
  ApiKeys,
  LoginThrottle,
  newPassword,
  PasswordPolicy,
  SYSTEM,
  UserChanges,
  Users,
} from '#features/access';
import { DatabaseModule } from '#platform/database';
import { IdempotencyModule, readInput } from '#platform/http';
import { withDatabaseBriefly } from './storage';

/**
 * The new password works for a while even if password login is off. This also lifts every login
 * throttle, since the user's address may be what is locked out.
 */
export function resetPassword(name: string, password = newPassword()): Promise<string> {
  const changes = readInput(UserChanges, { password });
  return withAccess(async (app) => {
    await app.get(Users).change(name, changes, SYSTEM);
    await app.get(PasswordPolicy).beginRecovery(name);
    await app.get(LoginThrottle).forgiveEveryone();
    return password;
  });
}

export function createKey(fields: object): Promise<string> {
  const input = readInput(ApiKeyInput, fields);
  return withAccess(async (app) => (await app.get(ApiKeys).create(input, SYSTEM)).key);
}

function withAccess<T>(work: (app: INestApplicationContext) => Promise<T>): Promise<T> {
  // Standard output holds the secret and nothing else, so that a script can capture it.
  Logger.overrideLogger(false);
  return withDatabaseBriefly({ mayCreate: false }, async (settings) => {
    const imports = [DatabaseModule.forRoot(settings), EngineModule, IdempotencyModule];
    const root = { module: AccessModule, imports };
    const app = await NestFactory.createApplicationContext(root, { abortOnError: false });
    try {
      return await work(app);
    } finally {
      await app.close();
    }
  });
}
