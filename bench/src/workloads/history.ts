import { using } from '../measure.ts';
import { orderNumber } from '../payloads.ts';
import { startTminus } from '../subjects/tminus.ts';
import { HISTORY_FROM, historyOf } from '../templates.ts';
import { DAY_MS, HOUR_MS, millisecondsOf } from '../timing.ts';
import { warmTime } from './queries.ts';
import { ratio, type Target, type Workload } from './workload.ts';

const SMALL = '1 million runs';
const LARGE = '10 million runs';
const TEMPLATES = { [SMALL]: historyOf(1_000_000), [LARGE]: historyOf(10_000_000) };

interface Question {
  /** `order` gives the number of an order that lies so far into the history, from 0 to 1. */
  filter(order: (depth: number) => number): Record<string, string>;
  findsNothing?: boolean;
}

const EARLY = HISTORY_FROM + 2 * DAY_MS;
const QUESTIONS: Record<string, Question> = {
  'By key': { filter: (order) => ({ key: `order-${order(0.1)}` }) },
  'By event': { filter: (order) => ({ key: `event:visit-${order(0.105)}` }) },
  'Search for an order number': { filter: (order) => ({ search: `order ${order(0.2)}` }) },
  'Search for common words': { filter: () => ({ search: 'Carla Osaka' }) },
  'Search in Chinese': { filter: () => ({ search: '王小明' }) },
  'Search for words that were common weeks ago': { filter: () => ({ search: 'SKU-300' }) },
  'Search, no match': { filter: () => ({ search: 'absent' }), findsNothing: true },
  'By handler': { filter: () => ({ handler: 'other' }) },
  'By handler, no match': { filter: () => ({ handler: 'absent' }), findsNothing: true },
  'By state, few': { filter: () => ({ state: 'failed' }) },
  'By state, no match': { filter: () => ({ state: 'missed' }), findsNothing: true },
  'By time, an early hour': { filter: () => ({ from: `${EARLY}`, to: `${EARLY + HOUR_MS}` }) },
};

export const history: Workload = {
  title: 'Finding runs in a long history (ms)',
  templates: Object.values(TEMPLATES),
  async round({ servers, record }) {
    for (const [column, template] of Object.entries(TEMPLATES)) {
      const order = (depth: number): number =>
        orderNumber(Math.round(template.ended.count * depth));
      await using(startTminus(servers, { template, workers: 0 }), async ({ api }) => {
        for (const [row, { filter, findsNothing = false }] of Object.entries(QUESTIONS)) {
          const ask = async (): Promise<void> => {
            const path = `/runs?${new URLSearchParams(filter(order))}`;
            const { items } = await api.call<{ items: unknown[] }>('GET', path);
            if ((items.length === 0) !== findsNothing)
              throw new Error(`${path} found ${items.length}`);
          };
          record(`${column}, first request`, { [row]: await millisecondsOf(ask) });
          record(column, { [row]: await warmTime(ask) });
        }
      });
    }
  },
  targets: Object.keys(QUESTIONS).flatMap((row): Target[] => [
    { ...ratio(row, LARGE, SMALL), atMost: 2 },
    { of: [row, LARGE], atMost: 100 },
  ]),
};
