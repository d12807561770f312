/**
 * scrypt turns a password into a token, and only the token's SHA-256 is stored. So the token can be
 * given out as a credential that lasts as long as the password does, it needs no row of its own, and
 * a copy of the database yields neither.
 */
import { randomBytes, scrypt } from 'node:crypto';
import type { User } from '#platform/database';
import { hashOf, isSameSecret, newSecret } from '../secrets';

export type StoredPassword = Pick<User, 'passwordRecipe' | 'passwordHash'>;

export const MIN_PASSWORD_LENGTH = 8;

/** N, r and p: 32 MiB, three times over. Each recipe has its own costs, so these can be raised. */
export const COSTS = [2 ** 15, 8, 3];
const MAX_MEMORY = 256 * 1024 * 1024;

function newRecipe(): string {
  return ['scrypt', ...COSTS, newSecret()].join('$');
}

function derive(password: string, recipe: string): Promise<string> {
  const [, N, r, p, salt = ''] = recipe.split('$');
  const options = { N: Number(N), r: Number(r), p: Number(p), maxmem: MAX_MEMORY };
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose the same character.
    scrypt(password.normalize('NFKC'), salt, 32, options, (error, token) =>
      error ? reject(error) : resolve(token.toString('hex')),
    );
  });
}

export function newPassword(): string {
  return randomBytes(12).toString('hex');
}

export async function storePassword(password: string): Promise<StoredPassword> {
  const passwordRecipe = newRecipe();
  return { passwordRecipe, passwordHash: hashOf(await derive(password, passwordRecipe)) };
}

/** For a user of single sign-on. No password matches it, and sessions can name it like any other. */
export function noPassword(): StoredPassword {
  return { passwordRecipe: newRecipe(), passwordHash: hashOf(newSecret()) };
}

/** The token, if the password is right. With nothing stored it takes just as long to say no. */
export async function tokenFor(
  password: string,
  stored: StoredPassword | null,
): Promise<string | undefined> {
  const token = await derive(password, stored?.passwordRecipe ?? newRecipe());
  return stored && isSameSecret(hashOf(token), stored.passwordHash) ? token : undefined;
}
