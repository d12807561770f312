import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { ImportResult } from '#features/imports';
import type { NewJob, TminusClient } from '#sdk/client';
import { type CronLine, readCrontab } from './crontab';
import { type Outcome, refusal, type Report } from './report';

const BATCH_SIZE = 50;

export interface CrontabOptions {
  apply?: boolean;
  group?: string;
  handler: string;
  timeZone?: string;
  system?: boolean;
}

function hash(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 8);
}

/** `crontab:PROGRAM:COMMAND:TIME`, where the last two are hashes. No line's number is part of it. */
function keyOf({ user, command, stdin, cron, timeZone }: CronLine, ...more: string[]): string {
  const program = /^[\w.-]{1,40}/.exec(basename(command.split(/[\s=]/)[0] ?? ''))?.[0] ?? 'command';
  return `crontab:${program}:${hash(user, command, stdin)}:${hash(cron, timeZone, ...more)}`;
}

/** For a line that differs from another only in its variables. */
function fullKeyOf(line: CronLine): string {
  const variables = Object.entries(line.env).map(([name, value]) => `${name}=${value}`);
  return keyOf(line, '', ...variables.sort());
}

function withoutTime(key: string): string {
  return key.replace(/:\w+$/, '');
}

/** As in cron, a run has one attempt and may overlap another, and one that was missed is dropped. */
function jobOf(key: string, line: CronLine, tag: string, options: CrontabOptions): NewJob {
  const { cron, timeZone = options.timeZone, command, stdin, user, env, description } = line;
  return {
    key,
    handler: options.handler,
    payload: { command, stdin, user, env },
    schedule: { cron, timeZone },
    description,
    tags: [tag],
    retry: { attempts: 1 },
    timeout: '24h',
    overlap: 'allow',
    misfire: 'skip',
  };
}

function notesOn({ stdin }: CronLine): string[] {
  return stdin === undefined ? [] : ['as in cron, a % ends its command and the rest is its input'];
}

export async function importCrontab(
  tminus: TminusClient,
  { path, text }: { path: string; text: string },
  options: CrontabOptions,
): Promise<Report> {
  const { apply = false, group = 'default', handler } = options;
  const hasUsers = options.system ?? (/^\/etc\/(crontab$|cron\.d\/)/.test(path) || undefined);
  const entries = readCrontab(text, hasUsers);
  const tag = `crontab:${path === '-' ? 'stdin' : basename(path).trim().slice(0, 200)}`;
  const earlier = new Set<string>();
  for await (const { key } of tminus.jobs.all({ tag, group, limit: 1000 })) earlier.add(key ?? '');

  const outcomes = new Map<number, Outcome>();
  const lines = new Map<string, CronLine>();
  const firstLines = new Map<string, number>();
  for (const entry of entries) {
    const twin = 'fault' in entry ? undefined : firstLines.get(fullKeyOf(entry));
    if ('fault' in entry || twin) {
      const fault = 'fault' in entry ? entry.fault : `it repeats line ${twin}`;
      outcomes.set(entry.line, refusal(`line ${entry.line}`, fault));
      continue;
    }
    const [key, fullKey] = [keyOf(entry), fullKeyOf(entry)];
    firstLines.set(fullKey, entry.line);
    lines.set(lines.has(key) || earlier.has(fullKey) ? fullKey : key, entry);
  }

  // A line whose time was edited has a new key. Its job takes the place of the one that it had.
  const left = new Set([...earlier].filter((key) => !lines.has(key)));
  const items = [...lines].map(([key, line]) => {
    const isFormer = (old: string): boolean => withoutTime(old) === withoutTime(key);
    const replaces = earlier.has(key) ? undefined : [...left].find(isFormer);
    left.delete(replaces ?? '');
    return { line, item: { origin: key, job: jobOf(key, line, tag, options), replaces } };
  });

  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    const batch = items.slice(start, start + BATCH_SIZE);
    const input = { dryRun: !apply, group, items: batch.map(({ item }) => item) };
    const results = (await tminus.imports.take(input)).items;
    for (const [index, { line, item }] of batch.entries()) {
      const result = results[index] as ImportResult;
      const source = `line ${line.line}`;
      outcomes.set(line.line, { source, key: item.origin, ...result, notes: notesOn(line) });
      if (item.replaces && result.result !== 'updated') left.add(item.replaces);
    }
  }

  const notes = [
    ...[...left].map((key) => `The job ${key} is from a line that is no longer there. It stays.`),
    ...([...lines.values()].some(({ env }) => env.MAILTO) ? ['MAILTO sends no mail here.'] : []),
    `tminus runs no commands itself: a worker of yours must serve the handler ${handler}.`,
    'Take the imported lines out of the crontab before that worker starts.',
  ];
  return { apply, items: entries.map(({ line }) => outcomes.get(line) as Outcome), notes };
}
