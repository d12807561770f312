import { setTimeout as sleep } from 'node:timers/promises';
import { percentile, using } from '../measure.ts';
import { METRICS } from '../metrics.ts';
import { sql } from '../servers.ts';
import { startTminus } from '../subjects/tminus.ts';
import { inRounds } from './workload.ts';

const REPEATS = 5;
const IS_TALLYING = `SELECT FROM tminus.tally_progress WHERE tallied_until < now() - interval '1 minute'`;
const inDays = (days: number): number => Date.now() + days * 86_400_000;

/** What the console asks, with filters that match much, little and nothing. */
const QUERIES: Record<string, () => string> = {
  Overview: () => '/overview',
  'Jobs, first page': () => '/jobs',
  'Jobs by key': () => '/jobs?key=order-17',
  'Jobs by state, the oldest half': () => '/jobs?state=finished',
  'Jobs by state, no match': () => '/jobs?state=stopped&kind=once',
  'Jobs by handler, no match': () => '/jobs?handler=absent',
  'Jobs by time range': () => `/jobs?from=${inDays(14)}&to=${inDays(14.01)}`,
  'Search, many matches': () => '/jobs?search=example.com',
  'Search, one old match': () => '/jobs?search=customer-7919@',
  'Search, no match': () => '/jobs?search=absent',
  'Count of matches': () => '/job-matches?search=customer-79',
  'Runs, first page': () => '/runs',
  'Runs of a job': () => '/runs?jobId=17',
  'Runs by key': () => '/runs?key=order-17',
  'Runs by state, few': () => '/runs?state=failed',
  'Runs by state, the oldest half': () => '/runs?state=succeeded',
  'Runs by state, no match': () => '/runs?state=missed',
  'Runs by handler, no match': () => '/runs?handler=absent',
  'Runs by time range': () => `/runs?from=${inDays(14)}&to=${inDays(14.01)}`,
};

/** A million jobs and a million runs: half ran within the last hour, and half are pending. */
export const queries = inRounds(async ({ servers, templates, results }) => {
  const template = await templates.history(1_000_000, 500_000, '1 minute');
  await using(startTminus(servers, { template }), async ({ api, databaseUrl }) => {
    while ((await sql(databaseUrl, IS_TALLYING)).length > 0) await sleep(500);
    for (const [name, pathOf] of Object.entries(QUERIES)) {
      const times: number[] = [];
      while (times.length < REPEATS) {
        const began = performance.now();
        await api.call('GET', pathOf());
        times.push(performance.now() - began);
      }
      results.add(METRICS.query, name, percentile(times, 0.5));
    }
  });
});
