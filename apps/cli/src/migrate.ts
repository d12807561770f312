import { prepareDatabase } from '#platform/database';
import { withDatabaseBriefly } from './storage';

export async function migrate(): Promise<void> {
  const { applied } = await withDatabaseBriefly({ mayCreate: false }, prepareDatabase);
  for (const name of applied) process.stdout.write(`Applied ${name}\n`);
  process.stdout.write('The database is up to date\n');
}
