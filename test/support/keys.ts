import { Api } from './api';

/** Makes a key, and gives the API as its holder sees it. */
export async function withKey(admin: Api, role: string, groups?: string[]): Promise<Api> {
  const name = [role, ...(groups ?? [])].join(' ');
  const { key } = await admin.post('/api-keys', { name, role, groups });
  return new Api(admin.url, key);
}
