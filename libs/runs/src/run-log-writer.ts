import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Database, DatabaseClock } from '#database';
import { storable } from '#json';
import { Routine } from '#runtime';

const MAX_LINE_LENGTH = 16_000;
const MAX_LINES = 10_000;
const MAX_CHARACTERS = 2_000_000;
const FLUSH_INTERVAL_MS = 200;
const BATCH_SIZE = 1000;

/** The join drops the lines of a run that has been purged. */
const APPEND = `
  INSERT INTO tminus.run_logs (run_id, attempt, line, at, message)
  SELECT run.id, log.attempt, log.line, tminus.from_ms(log.at), log.message
  FROM json_to_recordset($1::json)
    AS log ("runId" bigint, attempt integer, line integer, at float8, message text)
  JOIN tminus.runs run ON run.id = log."runId"
  ON CONFLICT DO NOTHING`;

interface Line {
  runId: string;
  attempt: number;
  line: number;
  at: number;
  message: string;
}

/** Collects log lines and writes them in batches. What cannot be written yet is kept. */
@Injectable()
export class RunLogWriter implements OnApplicationShutdown {
  private unwritten: Line[] = [];
  private lastFlush: Promise<unknown> = Promise.resolve();
  private readonly routine = new Routine(RunLogWriter.name, () => this.flush());

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
  ) {
    this.routine.every(FLUSH_INTERVAL_MS);
  }

  /** The log of one attempt. Past its limits, a last line says that the rest was dropped. */
  open(runId: string, attempt: number): (message: string) => void {
    let lines = 0;
    let characters = 0;
    let isFull = false;
    return (text) => {
      if (isFull) return;
      const line = storable(text, MAX_LINE_LENGTH);
      characters += line.length;
      isFull = ++lines > MAX_LINES || characters > MAX_CHARACTERS;
      const message = isFull
        ? `The rest is dropped: an attempt may log ${MAX_LINES} lines and ${MAX_CHARACTERS} characters`
        : line;
      this.unwritten.push({ runId, attempt, line: lines, at: this.clock.now(), message });
    };
  }

  /** Writes every line so far. Lines that arrive meanwhile are left for the next time. */
  async flush(): Promise<void> {
    // A flush that is under way has earlier lines, and they must be stored first.
    const writing = this.lastFlush.then(() => this.write(this.unwritten.splice(0)));
    this.lastFlush = writing.catch(() => undefined);
    await writing;
  }

  onApplicationShutdown(): void {
    void this.routine.stop();
  }

  private async write(lines: Line[]): Promise<void> {
    try {
      while (lines.length > 0) {
        await this.database.firing.query(APPEND, [JSON.stringify(lines.slice(0, BATCH_SIZE))]);
        lines.splice(0, BATCH_SIZE);
      }
    } finally {
      if (lines.length > 0) this.unwritten = lines.concat(this.unwritten);
    }
  }
}
