/** What a plan means for each recipient, for a person to read before it is carried out. */
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '#platform/runtime';
import {
  type EventRecord,
  isListed,
  isSent,
  isToCome,
  type ReminderProgress,
  type ReminderRecord,
  type ReminderSpec,
  specOf,
} from './event-record';
import type { EventPlan } from './plan-event';
import type { PlannedReminder } from './plan-reminder';
import { isExempt, sentBefore } from './moved-occurrences';

export const EFFECTS = [
  'added',
  'moved',
  'changed',
  'sentNow',
  'sentAgain',
  'alreadySent',
  'missed',
  'stopped',
  'cancelled',
  'running',
] as const;

export type Effect = (typeof EFFECTS)[number];

interface ReminderEffect {
  effect: Effect;
  spec: ReminderSpec;
  progress: ReminderProgress;
  was: ReminderRecord | undefined;
}

/** By due time. Reminders that the plan leaves as they are have no entry. */
export function effectsOf(
  plan: EventPlan,
  before: EventRecord | undefined,
  now: number,
): ReminderEffect[] {
  const leaving = [...plan.dropped, ...plan.forgotten].filter(isListed);
  const left = groupBy(leaving, ({ identity }) => identity);
  const unpaired = new Set(leaving.filter((row) => isToCome(row) || row.state === 'stopped'));
  const effects: ReminderEffect[] = [];

  for (const reminder of plan.reminders) {
    const { spec, progress, stored, occurrence, arms } = reminder;
    if (stored && !arms) {
      const effect = before && effectOnKept(reminder, stored, plan, before);
      if (effect) effects.push({ effect, spec, progress, was: stored });
      continue;
    }
    // A series moves a reminder by dropping one row and making another.
    const others = left.get(spec.identity);
    const was =
      stored ?? sentBefore(occurrence, others) ?? others?.find((row) => unpaired.has(row));
    if (was) unpaired.delete(was);
    if (was && isSent(was) && isExempt(progress)) {
      effects.push({ effect: 'alreadySent', spec, progress: was, was });
    } else effects.push({ effect: effectOfArming(progress, was, now), spec, progress, was });
  }
  for (const was of unpaired) {
    const effect = was.state === 'running' ? 'running' : 'cancelled';
    effects.push({ effect, spec: was, progress: was, was });
  }
  return effects.sort((one, other) => one.progress.dueAt - other.progress.dueAt);
}

function effectOfArming(
  { state, dueAt }: ReminderProgress,
  was: ReminderRecord | undefined,
  now: number,
): Effect {
  if (state === 'missed' || state === 'stopped') return state;
  if (state === 'cancelled') return 'alreadySent';
  if (dueAt <= now) return 'sentNow';
  if (!was) return 'added';
  return isSent(was) ? 'sentAgain' : 'moved';
}

/** For a reminder that keeps its run. */
function effectOnKept(
  { spec, progress, occurrence }: PlannedReminder,
  stored: ReminderRecord,
  { event }: EventPlan,
  before: EventRecord,
): Effect | undefined {
  const isSame = isDeepStrictEqual(
    [spec, occurrence?.title ?? event.title, (occurrence ?? event).startTime, event.timeZone],
    [
      specOf(stored),
      stored.occurrence?.title ?? before.title,
      (stored.occurrence ?? before).startTime,
      before.timeZone,
    ],
  );
  if (isSame && isListed(stored)) return undefined;
  if (isSent(progress)) return 'alreadySent';
  if (!isToCome(progress)) return undefined;
  return isListed(stored) ? 'changed' : 'added';
}
