export { JobMatches } from './job-matches';
export { MatchCount, MatchesInput, MatchesResult } from './job-matches.dto';
export { groupOfLane } from './lanes';
export { Overview } from './overview';
export { OverviewQuery, OverviewView, RunSummary } from './overview.dto';
export { OverviewModule } from './overview.module';
export { countDueRuns, type DueLane, findQueues } from './sql/pending-runs';
export { WorkerView } from './worker.dto';
export { Workers } from './workers';
