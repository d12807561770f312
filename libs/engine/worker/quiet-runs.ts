import type { Sql } from '#platform/database';
import { QuietHours, readZone } from '#schedule';
import type { QuietRule } from '../runs/policy';
import type { ClaimedRun } from '../sql/claim-due-runs';
import { endPendingRuns } from '../sql/end-pending-runs';
import {
  findWaitingRuns,
  holdOf,
  noteHolds,
  type Placement,
  placeRuns,
  type WaitingRun,
} from '../sql/held-runs';
import type { WakeUp } from '../timers/wake-up';

type Claimed = Omit<ClaimedRun, 'group'>;
type PutOff = (runs: readonly Claimed[], until: number) => Promise<void>;
type Rule = QuietRule | null | undefined;

const TOO_LATE = 'Its quiet hours last until the start that it was to come before';

/** When the quiet hours end in which a run was claimed, if it was and has to wait. */
export function quietUntil({
  policy,
  origin,
  attempt,
  dueAt,
  startedAt,
}: Claimed): number | undefined {
  const quiet = quietHoursOf(policy?.quiet)?.around(startedAt);
  if (!quiet) return undefined;
  // Only a caller makes a run that is due in them, and has asked for it now. A child is made for their end.
  const isAskedFor = origin === 'trigger' && attempt === 1 && dueAt >= quiet.start;
  return isAskedFor ? undefined : quiet.end;
}

export function quietHoursOf(rule: Rule): QuietHours | undefined {
  return rule ? new QuietHours(rule, readZone(rule.timeZone)) : undefined;
}

function isTooLate(origin: Claimed['origin'], rule: Rule, until: number): boolean {
  return origin !== 'trigger' && until >= (rule?.deadline ?? Infinity);
}

/** Undoes the claims of runs in quiet hours. One that would then come too late is missed. */
export async function holdBack(sql: Sql, runs: readonly Claimed[], putOff: PutOff): Promise<void> {
  const waits = runs.map((run) => ({ run, until: quietUntil(run) ?? run.startedAt }));
  const tooLate = waits
    .filter(({ run, until }) => isTooLate(run.origin, run.policy?.quiet, until))
    .map(({ run }) => run.id);

  await noteHolds(
    sql,
    waits.filter(({ run }) => !tooLate.includes(run.id)),
  );
  await Promise.all(waits.map(({ run, until }) => putOff([run], until)));
  if (tooLate.length > 0)
    await endPendingRuns(sql, { ids: tooLate, state: 'missed', reason: TOO_LATE });
}

/** Gives these jobs' retries and held runs the time at which their present quiet hours let them start. */
export async function followQuietHours(
  sql: Sql,
  jobIds: readonly string[],
  now: number,
): Promise<WakeUp[]> {
  const waiting = await findWaitingRuns(sql, jobIds);
  return placeRuns(
    sql,
    waiting.flatMap((run) => placementOf(run, now) ?? []),
  );
}

/** A run that would come too late is not held, so that its claim records it as missed. */
function placementOf(run: WaitingRun, now: number): Placement | undefined {
  const { id, version, origin, quiet, availableAt, heldSince } = run;
  const wanted = heldSince ?? availableAt;
  const earliest = Math.max(wanted, now);
  const until = quietHoursOf(quiet)?.around(earliest)?.end;
  if (until !== undefined && !isTooLate(origin, quiet, until)) {
    return { id, version, at: until, move: holdOf(wanted, until) };
  }
  return heldSince === null ? undefined : { id, version, at: earliest, move: null };
}
