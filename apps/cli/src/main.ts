#!/usr/bin/env node
import { Command } from 'commander';
import { addAccessCommands } from './access-commands';
import { refuseRepeats } from './refuse-repeats';
import { addRemoteCommands } from './remote';
import { exitCodeOf, USAGE_EXIT_CODE } from './remote/remote-command';

const { version } = require('tminus/package.json') as { version: string };

const HANDLERS_OPTION = [
  '--handlers <file>',
  'a JavaScript module whose exported functions are handlers',
] as const;

const program = new Command('tminus')
  .description('Runs named handlers at the times that your application asks for.')
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_EXIT_CODE));

/** The server's code is loaded only by the commands that need it, so the others start quickly. */
async function serve(
  role: 'up' | 'admin' | 'worker',
  { handlers }: { handlers?: string },
): Promise<void> {
  const server = await import('./serve.js');
  await server.serve(role, handlers);
}

program
  .command('up')
  .description('run an admin and a worker; with no DATABASE_URL, on a private PostgreSQL')
  .option(...HANDLERS_OPTION)
  .action((options: { handlers?: string }) => serve('up', options));

program
  .command('admin')
  .description('serve the API and do the housekeeping')
  .action(() => serve('admin', {}));

program
  .command('worker')
  .description('run handlers')
  .option(...HANDLERS_OPTION)
  .action((options: { handlers?: string }) => serve('worker', options));

program
  .command('migrate')
  .description("bring the database's schemas up to date, and exit")
  .action(async () => (await import('./migrate.js')).migrate());

program
  .command('backup')
  .description('write everything to a new file, while tminus runs or not')
  .argument('<file>')
  .action(async (file: string) => (await import('./backups.js')).backup(file));

program
  .command('restore')
  .description('load a backup, and leave firing paused')
  .argument('<file>')
  .option('--overwrite', 'replace the tminus that the database holds')
  .action(async (file: string, options: { overwrite?: boolean }) =>
    (await import('./backups.js')).restore(file, options),
  );

addAccessCommands(program);
program.commands.forEach(refuseRepeats);
addRemoteCommands(program);

program.parseAsync().catch(async (error: unknown) => {
  const { describeError } = await import('#platform/runtime');
  process.stderr.write(`tminus: ${describeError(error)}\n`, () => process.exit(exitCodeOf(error)));
});
