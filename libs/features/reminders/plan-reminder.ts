/** What becomes of the reminders of one start: a single event's, or one occurrence's of a series. */
import {
  isListed,
  isSent,
  isToCome,
  type ReminderProgress,
  type ReminderRecord,
  type StoredOccurrence,
} from './event-record';
import { offsetIdentity, type ReminderTiming, type WantedReminder } from './read-reminder';

export const MISSED_BECAUSE = {
  begun: 'The event had already begun when this reminder was set',
  superseded: 'It was overdue when it was set, and a later reminder takes its place',
  notNext: "It was overdue when it was set, and an earlier occurrence's reminder is sent instead",
  quiet: 'It was overdue when it was set, and its quiet hours last until the event begins',
};

export interface PlannedReminder extends WantedReminder, ReminderTiming {
  /** The name of its row and its job. */
  slot: string;
  occurrence: StoredOccurrence | null;
  calendarEntry?: string;
  /** The stored reminder whose job it keeps. */
  stored: ReminderRecord | undefined;
  /** The id of the event that has `stored`, if that is another one. */
  takenFrom?: string;
  /** It gets a new run, whether or not an earlier one was sent. */
  arms: boolean;
  /** Where it will stand. */
  progress: ReminderProgress;
}

/** Where a reminder that has no run yet would stand. */
export function progressOf({ schedule }: ReminderTiming): ReminderProgress {
  const { dueAt } = schedule;
  return {
    ...({ cron: schedule.cron, cronTimeZone: schedule.cronTimeZone } as ReminderProgress),
    dueAt,
    isProvisional: schedule.isProvisional?.(dueAt) ?? false,
    move: schedule.moveOf?.(dueAt) ?? null,
    state: 'pending',
    reason: null,
    jobId: null,
    runId: null,
  };
}

export function planReminder(
  wanted: WantedReminder,
  startTime: number,
  known: ReminderRecord | undefined,
  { moves = false, now = Infinity } = {},
): PlannedReminder {
  const timing = wanted.timingFor(startTime);
  const fresh = progressOf(timing);
  const { dueAt, cron, cronTimeZone, isProvisional } = fresh;
  const planned = { ...wanted, ...timing, occurrence: null };
  // A zone, a calendar or quiet hours can shift a due time, which is no reason to send it again.
  // But for one that was missed, a time that is still to come is a new chance.
  const isSpent = known?.hasBegun && !(known.state === 'missed' && dueAt > now);
  const keepsRun =
    known !== undefined &&
    !moves &&
    offsetIdentity(known) === offsetIdentity(wanted.spec) &&
    (known.dueAt === dueAt || isSpent);

  if (keepsRun) {
    const resumes = !isListed(known) && known.state === 'stopped';
    const progress = {
      ...known,
      ...(known.dueAt === dueAt && { cron, cronTimeZone, isProvisional }),
      state: resumes ? 'pending' : known.state,
    };
    return { ...planned, slot: known.slot, stored: known, arms: false, progress };
  }
  const stored = known && isListed(known) ? known : undefined;
  const state = stored?.isStopped ? 'stopped' : 'pending';
  return {
    ...planned,
    slot: stored?.slot ?? wanted.spec.identity,
    stored,
    arms: true,
    progress: { ...fresh, state, jobId: stored?.jobId ?? null },
  };
}

/** A reminder that was sent, and is too late to be sent for its new time, stays sent. */
export function keepSent(reminder: PlannedReminder): PlannedReminder {
  const { stored, progress } = reminder;
  const isLate = stored && isSent(stored) && progress.state === 'missed';
  return isLate ? { ...reminder, arms: false, progress: stored } : reminder;
}

export function isOverdue({ spec, arms, progress }: PlannedReminder, now: number): boolean {
  return spec.side === 'before' && arms && isToCome(progress) && progress.dueAt < now;
}

export function miss({ progress }: PlannedReminder, cause: keyof typeof MISSED_BECAUSE): void {
  progress.state = 'missed';
  progress.reason = MISSED_BECAUSE[cause];
}

/** Nobody gets a burst of stale reminders: at most the latest, and only if it is the last word. */
export function missOverdue(
  reminders: readonly PlannedReminder[],
  startTime: number,
  now: number,
): void {
  const toCome = reminders.filter(
    ({ spec, progress }) => spec.side === 'before' && isToCome(progress),
  );
  const lastWords = new Map<string | null, number>();
  for (const reminder of toCome) {
    const { recipient } = reminder.spec;
    const at = isOverdue(reminder, now) ? reminder.progress.dueAt : Infinity;
    lastWords.set(recipient, Math.max(at, lastWords.get(recipient) ?? at));
  }
  for (const reminder of toCome.filter((one) => isOverdue(one, now))) {
    const { spec, progress, schedule } = reminder;
    if (now >= startTime) miss(reminder, 'begun');
    else if (progress.dueAt !== lastWords.get(spec.recipient)) miss(reminder, 'superseded');
    else if ((schedule.quietHours?.release(now) ?? now) >= startTime) miss(reminder, 'quiet');
  }
}
