import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { type AppliedFile, type ScheduleFile, TminusError } from '#sdk/client';
import { readText } from '../read-text';
import { type Call, remote } from '../remote-command';
import { changesAnything, describeDifference } from './difference';
import { YamlFile } from './yaml-file';

interface Options {
  file: string;
  dryRun?: true;
  prune?: true;
  adopt?: true;
  yes?: true;
}

export function addApplyCommand(program: Command): void {
  const command = program
    .command('apply')
    .description('make recurring jobs, calendars and limits match a YAML file')
    .requiredOption('-f, --file <file>', 'the file, or - for standard input')
    .option('--dry-run', 'only show the difference')
    .option('--prune', 'remove what is from this file, and is no longer in it')
    .option('--adopt', 'take over what was made by hand, or by another file')
    .option('-y, --yes', 'do not ask in a terminal');
  remote<Options>(command, (call) => apply(call, command.opts().json === true));
}

async function apply({ tminus, options, print }: Call<Options>, isJson: boolean): Promise<void> {
  const { file: path, prune, adopt } = options;
  const file = await YamlFile.parse(path, await readText(path));
  const send = (dryRun: boolean): Promise<AppliedFile> =>
    tminus.scheduleFiles
      .apply(file.content as ScheduleFile, { dryRun, prune, adopt })
      .catch((error: unknown) => {
        if (!(error instanceof TminusError) || error.field === undefined) throw error;
        throw new Error(`${file.locate(error.field)}: ${error.detail}`);
      });
  if (isJson) return print(await send(options.dryRun ?? false), '');

  const plan = await send(true);
  const difference = describeDifference(plan.items);
  print(plan, difference);
  if (options.dryRun) return print(plan, 'This was a dry run.');
  if (!changesAnything(plan.items)) return;
  const asks = !options.yes && path !== '-' && process.stdin.isTTY && process.stdout.isTTY;
  if (asks && !(await confirm())) throw new Error('Nothing was applied');

  const applied = await send(false);
  const done = describeDifference(applied.items);
  print(applied, done === difference ? 'Applied.' : `That changed meanwhile. Applied:\n${done}`);
}

async function confirm(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return /^\s*y(es)?\s*$/i.test(await terminal.question('Apply this? [y/N] '));
  } finally {
    terminal.close();
  }
}
