import type { Command } from 'commander';
import type { RunFilter, RunMatchAction } from '#sdk/client';
import { withRangeOptions, withRunFilters } from './options';
import { remote } from './remote-command';
import { counted, table } from './text';

const PAGE_SIZE = 200;

const ACTIONS = {
  retry: { state: ['failed'], done: 'Retried' },
  cancel: { state: ['pending', 'running'], done: 'Cancelled' },
} satisfies Record<RunMatchAction, { state: RunFilter['state']; done: string }>;

const COLUMNS = {
  RUNS: 'count',
  STATE: 'state',
  HANDLER: 'handler',
  CAUSE: 'cause',
  LATEST: 'lastAt',
  ERROR: 'error',
} as const;

/** The commands for all the runs that a filter finds. */
export function addRunMatchCommands(runs: Command): void {
  const filtered = (name: string, description: string): Command =>
    withRangeOptions(withRunFilters(runs.command(name).description(description)));

  remote(filtered('count', 'count runs'), async ({ tminus, options, print }) => {
    const matches = await tminus.runMatches.count(options);
    print(matches, String(matches.count));
  });

  const failures = filtered('failures', 'group failed and missed runs by handler and cause');
  failures.option('--limit <count>', 'at most this many causes (default: 50)');
  remote(failures, async ({ tminus, options, print }) => {
    const found = await tminus.runMatches.failures(options);
    const note = found.isPartial ? `\nOnly the newest ${found.total} runs were grouped.` : '';
    print(found, table({ items: found.items, nextCursor: null }, COLUMNS) + note);
  });

  for (const action of ['retry', 'cancel'] as const) {
    const states = ACTIONS[action].state.join(' or ');
    const description = `${action} all the runs that match; with no --state, those that are ${states}`;
    addAction(filtered(`${action}-all`, description), action);
  }
}

function addAction(command: Command, action: RunMatchAction): void {
  command.option('-y, --yes', 'do it; without this, the runs are only counted');
  remote<RunFilter & { yes?: true }>(command, async ({ tminus, options, print }) => {
    const { yes, ...given } = options;
    // A count would pass over it, and so find more runs than were meant.
    const blank = command.options.find(
      (option) => command.getOptionValue(option.attributeName()) === '',
    );
    if (blank) command.error(`error: ${blank.long} must not be blank`);
    const filter = { state: ACTIONS[action].state, ...given };
    const matches = await tminus.runMatches.count(filter);
    if (!yes) {
      const advice = matches.count > 0 ? ` Add --yes to ${action} them.` : '';
      return print(matches, `Found ${counted(matches.count, 'run')}.${advice}`);
    }

    const done: string[] = [];
    for (let { cursor } = matches; cursor !== null;) {
      const page = await tminus.runMatches.apply(
        action,
        { ...filter, cursor, limit: PAGE_SIZE },
        { countedAt: matches.countedAt },
      );
      done.push(...page.done);
      cursor = page.nextCursor;
    }
    const summary = `${ACTIONS[action].done} ${done.length} of ${counted(matches.count, 'run')}`;
    print({ count: matches.count, done }, summary);
  });
}
