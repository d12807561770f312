import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** 192 random bits, in characters that are safe in a header, a cookie and a shell. */
export function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

/** How a random secret is stored and looked up. A password needs `passwords.ts`. */
export function hashOf(secret: string): string {
  return hash('sha256', secret);
}

export function isSameSecret(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(one)), Buffer.from(hashOf(other)));
}
