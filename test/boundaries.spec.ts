import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(__dirname, '..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

const SOURCES = ['libs', 'apps/admin/src', 'apps/worker/src', 'apps/cli/src']
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  )
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !/\.spec\.ts$|\/generated\//.test(path));

const ENGINE_SCHEMA = ['schema', 'history', 'limits', 'retiming', 'calendars']
  .map((name) => read(`prisma/${name}.prisma`))
  .join('\n');
const MODELS = [...ENGINE_SCHEMA.matchAll(/^model (\w+) .*?@@map\("(\w+)"\)/gms)];
const models = MODELS.map(([, model]) => model).join('|');
const tables = MODELS.map(([, , table]) => table).join('|');

const isEngine = (path: string) => path.startsWith('libs/engine/');

/** These have no database to ask for the time. */
const WITHOUT_CLOCK = [
  'apps/cli/src/remote/',
  'libs/sdk/client/',
  'libs/sdk/nest/declared-jobs.ts',
  'libs/sdk/testing/start-tminus.ts',
];

const RULES = [
  {
    rule: 'only the engine names the tables of jobs and runs',
    covers: (path: string) => !isEngine(path),
    pattern: /tminus\.(jobs|runs|run_history)\b(?![.[])|prisma\s*\.(job|run|archivedRun)\b/g,
    breaches: [
      'FROM tminus.jobs job',
      'JOIN tminus.runs',
      'FROM tminus.run_history',
      'prisma.run.count(',
      'prisma\n  .job',
    ],
    allowed: ['FROM tminus.runs_view', 'tminus.jobs.get(id)', 'prisma.runTally'],
  },
  {
    rule: "only the engine writes the engine's tables",
    covers: (path: string) => !isEngine(path),
    pattern: new RegExp(
      String.raw`(INTO|UPDATE|DELETE\s+FROM|TRUNCATE)\s+tminus\.(${tables})(_view)?\b` +
        String.raw`|prisma\s*\.(${models})\s*\.(create|update|upsert|delete)` +
        String.raw`|purgeWhere\(\s*'(${tables})'`,
      'gi',
    ),
    breaches: [
      'UPDATE tminus.groups SET',
      'INSERT INTO\n  tminus.run_logs',
      'DELETE FROM tminus.runs_view',
      'DELETE FROM tminus.run_history',
      'prisma.group.upsert(',
      'prisma.calendar.update(',
      "purgeWhere('workers'",
    ],
    allowed: ['FROM tminus.groups', 'prisma.group.findMany(', 'INTO tminus.run_tallies'],
  },
  {
    rule: "only the engine locks the engine's tables",
    covers: (path: string) => !isEngine(path),
    // A locking clause without OF takes the rows of every table that its SELECT reads.
    pattern: new RegExp(
      String.raw`(FROM|JOIN)\s+tminus\.(${tables})(_view)?\b((?!SELECT)[^;])*?` +
        String.raw`FOR (NO KEY |KEY )?(UPDATE|SHARE)(?! OF)|LOCK TABLE tminus\.(${tables})\b`,
      'g',
    ),
    breaches: [
      'SELECT FROM tminus.groups WHERE id = $1 FOR NO KEY UPDATE',
      'FROM tminus.events JOIN tminus.jobs_view job\n  FOR SHARE',
      'LOCK TABLE tminus.limits',
    ],
    allowed: ['FROM tminus.events FOR UPDATE', 'JOIN tminus.runs_view run FOR UPDATE OF event'],
  },
  {
    rule: 'the engine knows no feature',
    covers: isEngine,
    // Node's own events are no feature.
    pattern:
      /xxl|executor|reminder|article|webhook|\bfeed|(?<!pr|node:|error |this\.)event(?!ual|Emitter|s = new|[ _]?loop)/gi,
    breaches: [
      'XxlJob',
      "=== 'executors'",
      'a reminder',
      'feedId',
      'run.event',
      'eventKey',
      'its events',
    ],
    allowed: ["from 'node:events'", 'new EventEmitter()', 'the event loop', 'prevents'],
  },
  {
    rule: 'the server reads the time from one clock',
    covers: (path: string) =>
      !['libs/platform/database/', ...WITHOUT_CLOCK].some((start) => path.startsWith(start)),
    pattern: new RegExp(
      String.raw`\b(statement|clock|transaction)_timestamp\b|\bcurrent_(timestamp|time|date)\b` +
        String.raw`|\blocaltimestamp\b|\btimeofday\(|(?<![.\w])now\(\)(?!:)` +
        String.raw`|\bDate\.now\b|\bDate\(\)|\bnew Date\b(?!\()|\bTemporal\.Now\b|\btimeOrigin\b` +
        String.raw`|\bDateTime\.(now|local|utc)\(\)|\bmoment\(\)`,
      'gi',
    ),
    breaches: [
      'statement_timestamp()',
      '< NOW()',
      'CURRENT_TIMESTAMP',
      'Date.now',
      'new Date()',
      'DateTime.now()',
    ],
    allowed: ['tminus.real_now()', 'clock.now()', 'get now(): number', 'new Date(dueAt)'],
  },
];

describe.each(RULES)('$rule', ({ covers, pattern, breaches, allowed }) => {
  it('holds in the source', () => {
    const paths = SOURCES.filter(covers);
    const found = paths.flatMap((path) =>
      (read(path).match(pattern) ?? []).map((text) => `${path}: ${text}`),
    );
    expect(paths.length).toBeGreaterThan(0);
    expect(found).toEqual([]);
  });

  it('tells a breach from what is allowed', () => {
    expect([...breaches, ...allowed].filter((text) => text.match(pattern))).toEqual(breaches);
  });
});
