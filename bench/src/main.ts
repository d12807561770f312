import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { chart } from './chart.ts';
import { endAllProcesses, pathOf } from './processes.ts';
import { report } from './report.ts';
import { Results } from './results.ts';
import { Servers } from './servers.ts';
import { bullmq, graphile, pgBoss } from './subjects/peers.ts';
import type { Backend } from './subjects/tminus.ts';
import { Templates } from './templates.ts';
import { bareRoute, ours, peer } from './workloads/compare.ts';
import { queries } from './workloads/queries.ts';
import { backlog, churn, cleaner, workers } from './workloads/scale.ts';

const WORKLOADS = {
  tminus: ours,
  bullmq: peer(bullmq),
  graphile: peer(graphile),
  'pg-boss': peer(pgBoss),
  'bare-route': bareRoute,
  queries,
  backlog,
  workers,
  cleaner,
  churn,
};
const BACKENDS: Backend[] = ['Redis', 'PostgreSQL'];

const { only, backends, rounds } = new Command('npm run bench --')
  .addOption(
    new Option('--only <workloads...>')
      .choices(Object.keys(WORKLOADS))
      .default(Object.keys(WORKLOADS)),
  )
  .addOption(
    new Option('--backends <names...>', "BullMQ's back ends").choices(BACKENDS).default(BACKENDS),
  )
  .option('--rounds <count>', 'rounds of each workload', Number, 3)
  .parse()
  .opts<{ only: (keyof typeof WORKLOADS)[]; backends: Backend[]; rounds: number }>();

const servers = await Servers.start();
const results = new Results();
const bench = { servers, templates: new Templates(servers), results, backends, rounds };
const machine =
  `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
  `Node ${process.versions.node}, ${await servers.describe()}; ${rounds} rounds`;

let stopping: Promise<void> | undefined;
function shutDown(): Promise<void> {
  return (stopping ??= endAllProcesses().then(() => servers.stop()));
}
process.on('SIGINT', () => void shutDown().finally(() => process.exit(130)));

const folder = pathOf('../results');
mkdirSync(folder, { recursive: true });
try {
  for (const [index, name] of only.entries()) {
    console.log(
      `${name} (${index + 1} of ${only.length}, ${Math.round(process.uptime() / 60)} min in)`,
    );
    // A workload that fails must not cost the figures of the others.
    await WORKLOADS[name](bench).catch((error: unknown) => {
      console.error(error);
      process.exitCode = 1;
    });
    if (stopping) break;
    writeFileSync(join(folder, 'tables.md'), `${machine}\n\n${report(results)}`);
    writeFileSync(join(folder, 'chart.svg'), chart(results));
  }
} finally {
  await shutDown();
}
console.log(`\n${machine}\n\n${report(results)}\nThe tables and a chart are in ${folder}`);
