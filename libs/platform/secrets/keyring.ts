import { Injectable, ServiceUnavailableException } from '@nestjs/common';
import { parseExact, stringifyJson } from '#platform/json';
import { StartupError } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { SecretKey } from './secret-key';

/** It has only characters that may stand anywhere in a URL. */
const ENCRYPTED = /^tminus-encrypted\.([\da-f]{8})\.([\w-]+)$/;

/** `context` says what the secret is for. It can be decrypted for nothing else. */
export type SecretChange = (secret: unknown, context: string) => unknown;

/** A request that needs the secret is refused with the message, which quotes no value. */
export class UnreadableSecret extends ServiceUnavailableException {
  constructor(
    message: string,
    /** The key may be a new one that this process is about to be given. */
    readonly mayPass = false,
  ) {
    super(message);
  }
}

export function isEncrypted(value: unknown): value is string {
  return typeof value === 'string' && ENCRYPTED.test(value);
}

/** False is certain, and spares parsing the JSON. */
export function mayHoldEncrypted(json: string): boolean {
  return json.includes('tminus-encrypted.');
}

export function requireSecretKey({ secretKey }: Settings): Buffer {
  if (secretKey) return secretKey;
  throw new StartupError(
    'TMINUS_SECRET_KEY is not set: make one with "openssl rand -hex 32", keep it safe, and give it to every admin and worker',
  );
}

/** The keys of this process. A secret is any JSON value, and is stored as one word of text. */
@Injectable()
export class Keyring {
  private readonly keys: Map<string, SecretKey>;
  private current: SecretKey | undefined;

  constructor({ secretKey, oldSecretKey }: Settings) {
    const keys = [secretKey, oldSecretKey].flatMap((bytes) => (bytes ? new SecretKey(bytes) : []));
    this.keys = new Map(keys.map((key) => [key.id, key]));
  }

  /** The key that it encrypts with. Users' own processes have none, and at most decrypt. */
  get currentId(): string | undefined {
    return this.current?.id;
  }

  has(keyId: string): boolean {
    return this.keys.has(keyId);
  }

  /** Only once the database has a record of the key, or what it encrypts could be lost. */
  encryptWith(key: SecretKey): void {
    this.current = key;
  }

  /** Also moves a secret from the old key to the current one. One that it cannot read stays as it is. */
  readonly encrypt: SecretChange = (value, context) => {
    if (!this.current) return value;
    const secret = this.decryptIfPossible(value, context);
    if (isEncrypted(secret)) return value;
    const data = this.current.encrypt(stringifyJson(secret), context);
    return `tminus-encrypted.${this.current.id}.${data.toString('base64url')}`;
  };

  /** A secret that has not been encrypted yet comes back as it is. */
  readonly decrypt: SecretChange = (value, context) => {
    const [, keyId, data = ''] = (typeof value === 'string' && ENCRYPTED.exec(value)) || [];
    if (keyId === undefined) return value;
    const key = this.keys.get(keyId);
    if (!key) throw this.lackOfKey();
    const text = key.decrypt(Buffer.from(data, 'base64url'), context);
    if (text !== undefined) return parseExact(text);
    throw new UnreadableSecret('An encrypted secret has been altered, or copied from elsewhere');
  };

  readonly decryptIfPossible: SecretChange = (value, context) => {
    try {
      return this.decrypt(value, context);
    } catch (error) {
      if (error instanceof UnreadableSecret) return value;
      throw error;
    }
  };

  private lackOfKey(): UnreadableSecret {
    return this.keys.size === 0
      ? new UnreadableSecret(
          'A secret is encrypted, and this worker needs TMINUS_SECRET_KEY to read it',
        )
      : new UnreadableSecret(
          "A secret is encrypted with another key than this process's TMINUS_SECRET_KEY",
          true,
        );
  }
}
