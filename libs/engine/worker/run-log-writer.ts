import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { MAX_LINE_LENGTH, MAX_LOG_CHARACTERS, MAX_LOG_LINES } from '#platform/handlers';
import { storable } from '#platform/json';
import { Batcher, FailureLog, only } from '#platform/runtime';
import type { ClaimedRun } from '../sql/claim-due-runs';

/** Of one handler's unwritten lines. Above it, the handler's next attempts wait. */
const BACKLOG_BYTES = 16 * 2 ** 20;
/** Of all unwritten lines. Logging cannot wait, so above this the attempts under way lose lines. */
const MAX_UNWRITTEN_BYTES = 128 * 2 ** 20;
const LINE_OVERHEAD_BYTES = 100;

const TOO_LONG = `The rest is dropped: an attempt may log ${MAX_LOG_LINES} lines and ${MAX_LOG_CHARACTERS} characters`;
const TOO_FAST = 'The rest is dropped: this worker logs faster than the database can store it';

/** Drops the lines of a run that has been purged, and of an attempt whose data has been erased. */
const APPEND = `
  INSERT INTO tminus.run_logs (run_id, attempt, line, at, message)
  SELECT log."runId", log.attempt, log.line, tminus.from_ms(log.at), log.message
  FROM json_to_recordset($1::json)
    AS log ("runId" bigint, attempt integer, line integer, at float8, message text)
  JOIN tminus.hold_off_erasure($2::bigint[]) run ON run.id = log."runId"
  WHERE log.attempt > coalesce(run.erased_attempt, 0)
  ON CONFLICT DO NOTHING`;

const LOCK_LOG = `SELECT FROM pg_advisory_xact_lock(hashtextextended('tminus log ' || $1::text, 0))`;

const MEASURE_LOG = `
  SELECT count(*)::integer AS lines, coalesce(sum(length(message)), 0)::integer AS characters,
    bool_or(message = $3) IS TRUE AS "isFull", coalesce(max(line), 0) AS "lastLine"
  FROM tminus.run_logs WHERE run_id = $1::bigint AND attempt = $2`;

const FIND_LINES_AFTER = `
  SELECT line FROM tminus.run_logs WHERE run_id = $1::bigint AND attempt = $2 AND line > $3`;

interface LogSize {
  lines: number;
  characters: number;
  isFull: boolean;
}

type StoredLog = LogSize & { lastLine: number };

const EMPTY: LogSize = { lines: 0, characters: 0, isFull: false };

interface Line {
  runId: string;
  attempt: number;
  line: number;
  at: number;
  message: string;
}

interface Unwritten {
  line: Line;
  handler: string;
  bytes: number;
}

/** Collects log lines and writes them in batches. What cannot be written yet is kept. */
@Injectable()
export class RunLogWriter implements OnApplicationShutdown {
  private readonly batcher = new Batcher((lines: Unwritten[]) => this.write(lines), {
    maxSize: 250,
  });
  private readonly failures = new FailureLog(RunLogWriter.name);
  private readonly backlogs = new Map<string, number>();
  private unwrittenBytes = 0;
  private lastWrite = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The log of one attempt. Past its limits, a last line says that the rest was dropped. */
  open(run: Pick<ClaimedRun, 'id' | 'attempt' | 'handler'>): (message: string) => void {
    return this.numbering(run, EMPTY, (line) => this.add(run.handler, line));
  }

  /**
   * Stores the lines of an attempt that is made elsewhere, after those that it has. `offset` is how
   * many came before these, so that each line is stored once and in its place, in whatever order
   * the calls arrive.
   */
  append(
    run: Pick<ClaimedRun, 'id' | 'attempt'>,
    texts: readonly string[],
    offset?: number,
  ): Promise<LogSize> {
    const { database } = this;
    const measure = async (): Promise<StoredLog> =>
      only(await database.query<StoredLog>(MEASURE_LOG, [run.id, run.attempt, TOO_LONG]));
    return database.transaction(async () => {
      await database.query(LOCK_LOG, [run.id]);
      const size = await measure();
      const before = Math.min(offset ?? size.lastLine, MAX_LOG_LINES);
      const found =
        before < size.lastLine
          ? await database.query<Pick<Line, 'line'>>(FIND_LINES_AFTER, [
              run.id,
              run.attempt,
              before,
            ])
          : [];
      const stored = new Set(found.map(({ line }) => line));
      const lines: Line[] = [];
      const log = this.numbering(run, { ...size, lines: before }, (line) => lines.push(line));
      // A stored line stays as it is, and its characters must not count twice.
      texts.forEach((text, index) => log(stored.has(before + index + 1) ? '' : text));
      await database.query(APPEND, [JSON.stringify(lines), [run.id]]);
      return measure();
    });
  }

  /** Whether so much of the handler's logs is unwritten that its next attempt should wait. */
  isBehind(handler: string): boolean {
    return (this.backlogs.get(handler) ?? 0) > BACKLOG_BYTES;
  }

  /** Resolves once every line so far has been written. */
  flush(): Promise<void> {
    return this.lastWrite;
  }

  onApplicationShutdown(): void {
    this.isClosed = true;
  }

  private numbering(
    { id: runId, attempt }: Pick<ClaimedRun, 'id' | 'attempt'>,
    { lines, characters, isFull }: LogSize,
    take: (line: Line) => void,
  ): (message: string) => void {
    return (text) => {
      if (isFull) return;
      const line = storable(text, MAX_LINE_LENGTH);
      characters += line.length;
      const isTooLong = ++lines > MAX_LOG_LINES || characters > MAX_LOG_CHARACTERS;
      isFull = isTooLong || this.unwrittenBytes > MAX_UNWRITTEN_BYTES;
      const lastLine = isTooLong ? TOO_LONG : TOO_FAST;
      const message = isFull ? lastLine : line;
      take({ runId, attempt, line: lines, at: this.clock.now(), message });
    };
  }

  private add(handler: string, line: Line): void {
    const bytes = Buffer.byteLength(line.message) + LINE_OVERHEAD_BYTES;
    this.count(handler, bytes);
    this.lastWrite = this.batcher.add({ line, handler, bytes });
  }

  private count(handler: string, bytes: number): void {
    this.unwrittenBytes += bytes;
    this.backlogs.set(handler, (this.backlogs.get(handler) ?? 0) + bytes);
  }

  private async write(batch: Unwritten[]): Promise<void> {
    const lines = batch.map(({ line }) => line);
    const runIds = [...new Set(lines.map(({ runId }) => runId))];
    const append = (): Promise<unknown> =>
      this.database.firing.query(APPEND, [JSON.stringify(lines), runIds]);
    await this.failures.keepTrying(append, () => this.isClosed);
    for (const { handler, bytes } of batch) this.count(handler, -bytes);
  }
}
