import { type Command, InvalidArgumentError } from 'commander';
import type { Feed, FeedProblem, FeedRule } from '#sdk/client';
import { parseExact } from '#platform/json';
import { ifAbsentOption, ifVersionOption, type Preconditions } from './options';
import { readIcs } from './read-text';
import { remote } from './remote-command';
import { details, table } from './text';

const SOURCE = 'an address, a file, or - to read either from standard input';
const ADDRESS = /^(https?|webcals?):\/\//i;
const DAY_MS = 86_400_000;

interface InGroup {
  group?: string;
}

export function addFeedCommands(feeds: Command): void {
  const named = (name: string, description: string): Command =>
    feeds
      .command(name)
      .description(description)
      .argument('<name>')
      .option('--group <name>', 'its group');

  const put = withZone(
    named('put', 'create or replace a feed').argument(
      '[source]',
      `${SOURCE} (default: the one it has)`,
    ),
  )
    .option('--reminder <json>', "a rule; repeat it for more (default: the file's alarms)", addRule)
    .option('--refresh <duration>', 'how often to read it (default: 15m, or 1d for a file)')
    .addOption(ifAbsentOption())
    .addOption(ifVersionOption())
    .addHelpText(
      'after',
      `\nExample:\n  tminus feeds put team team.ics --time-zone Asia/Shanghai --reminder '{"before":"15m","payload":{"channel":"team"}}'`,
    );
  remote<InGroup & Preconditions & { timeZone?: string; refresh?: string; reminder?: FeedRule[] }>(
    put,
    async (call) => {
      const { reminder: reminders, ifAbsent, ifVersion, ...settings } = call.options;
      const source = put.args[1] === undefined ? {} : await readSource(put.args[1]);
      const given = { ...source, ...settings, reminders };
      const feed = await call.tminus.feeds.put(call.subject, given, { ifAbsent, ifVersion });
      call.print(feed, describe(feed));
    },
  );

  for (const [action, description] of [
    ['get', 'show a feed, and how its last refresh went'],
    ['refresh', 'have a feed read now'],
    ['remove', 'remove a feed, and cancel its events'],
  ] as const) {
    remote<InGroup>(named(action, description), async ({ tminus, subject, options, print }) => {
      const feed = await tminus.feeds[action](subject, options);
      print(feed, action === 'remove' ? `Removed the feed ${feed.name}.` : describe(feed));
    });
  }

  const list = withPaging(feeds.command('list').description('list feeds')).option(
    '--group <name>',
    'only of this group',
  );
  remote(list, async ({ tminus, options, print }) => {
    const page = await tminus.feeds.list(options);
    print(
      page,
      table(page, {
        NAME: 'name',
        GROUP: 'group',
        STATE: 'state',
        EVENTS: 'eventCount',
        REFRESHED: 'refreshedAt',
      }),
    );
  });

  const preview = withPaging(withZone(feeds.command('preview').argument('<source>', SOURCE)))
    .description("list a calendar's meetings, and store nothing")
    .option('--from <time>', 'the earliest start (default: now)')
    .option('--to <time>', 'starts are before this (default: 30 days from now)');
  remote(preview, async ({ tminus, subject, options, print }) => {
    const range = { from: Date.now(), to: Date.now() + 30 * DAY_MS };
    const page = await tminus.feeds.preview({
      ...(await readSource(subject)),
      ...range,
      ...options,
    });
    const items = table(page, { START: 'startTime', TITLE: 'title', UID: 'uid' });
    print(page, [items, ...page.problems.map(describeProblem)].join('\n'));
  });
}

function withZone(command: Command): Command {
  return command.option('--time-zone <zone>', 'for dates, and times that name no zone');
}

function withPaging(command: Command): Command {
  return command
    .option('--limit <count>', 'at most this many')
    .option('--cursor <cursor>', 'go on from an earlier page');
}

function addRule(text: string, earlier: FeedRule[] = []): FeedRule[] {
  try {
    return [...earlier, parseExact(text) as FeedRule];
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read as JSON: ${(error as Error).message}.`);
  }
}

async function readSource(source: string): Promise<{ url: string } | { ics: string }> {
  if (ADDRESS.test(source) || /^\*+$/.test(source)) return { url: source };
  const text = await readIcs(source);
  return ADDRESS.test(text.trim()) ? { url: text.trim() } : { ics: text };
}

function describe(feed: Feed): string {
  const { name, group, state, error, timeZone, refresh, eventCount, refreshedAt, jobId } = feed;
  const facts = { name, group, state, error, timeZone, refresh, eventCount, refreshedAt, jobId };
  return [details({ ...facts, version: feed.version }), ...feed.problems.map(describeProblem)].join(
    '\n',
  );
}

function describeProblem({ uid, title, message }: FeedProblem): string {
  return `Problem with ${JSON.stringify(title ?? uid ?? 'an event')}: ${message}`;
}
