import { METRICS } from './metrics.ts';
import type { Results } from './results.ts';
import { nameOf } from './subjects/tminus.ts';
import { targetsOf } from './targets.ts';

export const CONTENDERS = [
  nameOf('Redis'),
  nameOf('PostgreSQL'),
  'BullMQ',
  'Graphile Worker',
  'pg-boss',
];

/** A Markdown table that also reads well on a terminal. Nothing, if there are no rows. */
function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const widths = head.map((_, column) =>
    Math.max(3, ...[head, ...rows].map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |\n`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('');
}

export function report(results: Results): string {
  const subjectsOf = (metric: string): string[] => Object.keys(results.values[metric] ?? {});
  const metrics = Object.values(METRICS).filter((metric) => metric !== METRICS.query);

  const compared = metrics
    .filter((metric) => subjectsOf(metric).some((subject) => CONTENDERS.includes(subject)))
    .map((metric) => [metric, ...CONTENDERS.map((subject) => results.summary(metric, subject))]);
  const others = metrics.flatMap((metric) =>
    subjectsOf(metric)
      .filter((subject) => !CONTENDERS.includes(subject))
      .map((subject) => [metric, subject, results.summary(metric, subject)]),
  );
  const queries = subjectsOf(METRICS.query).map((name) => [
    name,
    results.summary(METRICS.query, name),
  ]);
  const targets = targetsOf(results).map(({ title, ratio, goal, isMet }) => [
    title,
    ratio.toFixed(2),
    goal,
    isMet ? 'met' : 'missed',
  ]);

  return [
    table(['Median (range)', ...CONTENDERS], compared),
    table(['Figure', 'Setting', 'Median (range)'], others),
    table(['Console query', METRICS.query], queries),
    table(['Target', 'Ratio', 'Goal', 'Result'], targets),
  ]
    .filter(Boolean)
    .join('\n');
}
