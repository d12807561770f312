import { randomBytes } from 'node:crypto';
import { connect } from './connect';

export interface ThrowawayDatabase {
  url: string;
  remove(): Promise<void>;
}

/** A new database on the server that `serverUrl` leads to. The one that it names is left alone. */
export async function createThrowawayDatabase(serverUrl: string): Promise<ThrowawayDatabase> {
  const name = `tminus_test_${randomBytes(6).toString('hex')}`;
  const execute = async (statement: string): Promise<void> => {
    const { client } = await connect(serverUrl);
    await client.query(statement).finally(() => client.end());
  };
  // `URL` refuses a user with no host, as in a socket's address, where `?host=` overrides this one.
  const url = new URL(serverUrl.replace('@/', '@localhost/'));
  url.pathname = name;
  await execute(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'`);
  return { url: url.href, remove: () => execute(`DROP DATABASE ${name} WITH (FORCE)`) };
}
