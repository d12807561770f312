export { Calendars, type CalendarUse, type StoredCalendar } from './calendars/calendars';
export { findCalendars } from './calendars/find-calendars';
export { CleanerModule, EngineModule, MaintenanceModule } from './engine.module';
export { Eraser } from './erasure/eraser';
export { ErasureNotes } from './erasure/erasure-notes';
export {
  type Content,
  type ErasedRun,
  Erasure,
  type ErasurePart,
  type ErasureSubject,
  type Verdict,
} from './erasure/erasure';
export { Mention, patternFor } from './erasure/mention';
export { type AllowLists, assertAllAllowed } from './groups/allow-lists';
export { DEFAULT_GROUP, findGroup, groupForWriting, type GroupRef } from './groups/ensure-group';
export { GroupAdministration } from './groups/group-administration';
export { GroupDirectory } from './groups/group-directory';
export { Groups } from './groups/groups';
export { holdGroup } from './groups/lock-group';
export { namedGroup } from './groups/named-group';
export { groupOfQueue, queueOf } from './groups/queue-names';
export {
  isNightlyCleaner,
  RESTRICTED_HANDLERS,
  type RestrictedHandler,
  RestrictedHandlers,
} from './groups/restricted-handlers';
export type { Written } from './jobs/apply-transitions';
export { CallerChecks } from './jobs/caller-checks';
export { ABOVE_JOBS, type Firing, FiringSearch } from './jobs/firing-search';
export { Intake, type IntakeOptions, type JobDraft, type JobRequest } from './jobs/intake';
export { JobQueries, type JobReference, type JobSearch } from './jobs/job-queries';
export { type EndedAs, ENDINGS, JobQuery } from './jobs/job-query.dto';
export { assertUnowned, givenFieldsOf, type JobRecord, type Metadata } from './jobs/job-record';
export { type JobEdit, type JobSpec, payloadText, type Timing, timingOf } from './jobs/job-spec';
export type { NewJob } from './jobs/transitions';
export { JobWriter } from './jobs/job-writer';
export { Jobs } from './jobs/jobs';
export { passOverCancelled } from './jobs/pass-over-cancelled';
export { PayloadRules } from './jobs/payload-rules';
export { PayloadSecrets } from './jobs/payload-secrets';
export { foldForSearch, searchTerms } from './jobs/search-text';
export { occurrenceMove } from './jobs/stored-schedule';
export { hasTag, storedTags, TagsField } from './jobs/tags';
export { Upcoming } from './jobs/upcoming';
export { underPath } from './jobs/under-path';
export { Cleaner } from './maintenance/cleaner';
export { EndedRuns } from './maintenance/ended-runs';
export { purgeWhere } from './maintenance/purges';
export { Retiming } from './maintenance/retiming';
export { HandlerLimitsInput, HandlerLimitsView, RateLimit } from './runs/handler-limits.dto';
export { HandlerLimits } from './runs/handler-limits';
export { MatchingRuns, type RunSearch } from './runs/matching-runs';
export { obstacleToRetry } from './runs/obstacle-to-retry';
export { covers, Pauses } from './runs/pauses';
export {
  attemptsAllowed,
  DEFAULT_TIMEOUT,
  MISFIRE_RULES,
  OVERLAP_RULES,
  type Policy,
  retryDelayMs,
  type RetryPolicy,
} from './runs/policy';
export { RetryDto } from './runs/retry.dto';
export { RunCommands } from './runs/run-commands';
export {
  LINES_PER_ATTEMPT,
  RunQueries,
  type RunWithAttempts,
  type Surroundings,
} from './runs/run-queries';
export { RunQuery } from './runs/run-query.dto';
export type { ClaimedRun } from './sql/claim-due-runs';
export { deleteEndedRuns } from './sql/delete-ended-runs';
export { type Cutoffs, deleteJobs, lockSpentJobs } from './sql/delete-jobs';
export { MAX_GROUPED_RUNS } from './sql/find-causes';
export { type Walk, walkIds } from './sql/find-erasable';
export { findJobs } from './sql/find-jobs';
export type { AttemptEnd } from './sql/finish-attempts';
export { handOver } from './sql/hand-over';
export { EVERYTHING, insertPause } from './sql/insert-pause';
export {
  countDueRuns,
  type DueQueue,
  findHeads,
  findNextRuns,
  type Heads,
} from './sql/pending-runs';
export type { EndedRun } from './sql/report-ended-runs';
export { CANCEL_TOPIC } from './sql/request-cancel';
export { requeueRuns } from './sql/requeue-runs';
export { setOverlap } from './sql/set-overlap';
export type { Outcome } from './sql/withdraw-runs';
export { Advances } from './test-clock/advances';
export { Bookmark } from './timers/bookmark';
export { connectRedisServer } from './timers/connect-redis';
export { TimerQueue } from './timers/timer-queue';
export { armOnCommit, Timers } from './timers/timers';
export type { WakeUp } from './timers/wake-up';
export { WakeUps } from './timers/wake-ups';
export { Attempts, type HandlerCall } from './worker/attempt';
export { decoratedHandlers } from './worker/decorated-handlers';
export { type Ending, endOf, type HeldRun } from './worker/ending';
export { loadHandlerFile } from './worker/handler-file';
export { checkedHandlers } from './worker/handler-registry';
export type { Handler, HandlerContext, HandlerOptions } from './worker/handler';
export { BuiltInHandler, JobHandler } from './worker/job-handler.decorator';
export { LeaseHolder, LeaseHolders } from './worker/lease-holder';
export { Leases } from './worker/leases';
export { RunLogWriter } from './worker/run-log-writer';
export { RunStarts } from './worker/run-starts';
export { RunnerModule } from './worker/runner.module';
export { SingleClaims } from './worker/single-claims';
export { type LiveWorker, type ServedQueues, WorkerDirectory } from './worker/worker-directory';
