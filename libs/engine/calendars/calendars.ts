import { isDeepStrictEqual } from 'node:util';
import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { coded, assertExpected, type Expected, type Problems } from '#platform/http';
import type { Calendar, CalendarDays } from '#schedule';
import { Retiming } from '../maintenance/retiming';
import { findCalendars } from './find-calendars';

export interface StoredCalendar<Source = object> {
  name: string;
  /** What `days` was worked out from. */
  source: Source;
  edition: string;
  days: CalendarDays;
  version: number;
  updatedAt: number;
}

/** Names one thing that depends on the calendar, if any does. */
export type CalendarUse = (name: string) => Promise<Problems['calendarInUse'] | undefined>;

/** Active jobs of one calendar that have, or will soon have, due times in an unknown year. */
export interface ProvisionalJobs {
  calendar: string | null;
  count: number;
  firstDueAt: number;
}

const COLUMNS = 'name, source, edition, days, version, tminus.to_ms(updated_at) AS "updatedAt"';
const SELECT = `SELECT ${COLUMNS} FROM tminus.calendars WHERE name = $1`;
const LOCK = `${SELECT} FOR NO KEY UPDATE`;
const INSERT = `
  INSERT INTO tminus.calendars (name, source, edition, days) VALUES ($1, $2::json, $3, $4::jsonb)
  ON CONFLICT DO NOTHING RETURNING true`;
const UPDATE = `
  UPDATE tminus.calendars SET source = $2::json, edition = $3, days = $4::jsonb, updated_at = tminus.now()
  WHERE name = $1`;

const USING_JOB = `
  SELECT id::text FROM tminus.jobs WHERE schedule ->> 'calendar' = $1 AND finished_at IS NULL LIMIT 1`;

const PROVISIONAL = `
  SELECT schedule ->> 'calendar' AS calendar, count(*)::integer, tminus.to_ms(min(due_at)) AS "firstDueAt"
  FROM tminus.jobs
  WHERE is_provisional AND due_at < tminus.from_ms($1::float8) AND state = 'active' GROUP BY 1`;

const RECURRING = `
  SELECT schedule ->> 'calendar' AS calendar, count(*)::integer FROM tminus.jobs
  WHERE schedule ->> 'calendar' = ANY ($1::text[]) AND plan_at IS NOT NULL GROUP BY 1`;

/** The calendars that schedules name. All groups share them. */
@Injectable()
export class Calendars {
  private readonly uses: CalendarUse[] = [(name) => this.usingJob(name)];

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly retiming: Retiming,
  ) {}

  /** For a feature whose own rows name calendars. */
  registerUse(use: CalendarUse): void {
    this.uses.push(use);
  }

  /** For a `ScheduleContext`. In a transaction, none of them can be removed until it ends. */
  find(names: readonly (string | undefined)[]): Promise<Map<string, Calendar>> {
    return findCalendars(this.database, names, { keep: this.database.inTransaction });
  }

  editions(): Promise<Pick<StoredCalendar, 'name' | 'edition'>[]> {
    const select = { name: true, edition: true };
    return this.database.prisma.calendar.findMany({ select, orderBy: { name: 'asc' } });
  }

  get(name: string): Promise<StoredCalendar> {
    return this.one(SELECT, name);
  }

  /** Keeps other changes away until the transaction ends. */
  lock(name: string): Promise<StoredCalendar> {
    return this.one(LOCK, name);
  }

  /** Creates or replaces it, and has what depends on it moved. Says whether it is new. */
  put(
    { name, source, edition, days }: Omit<StoredCalendar, 'version' | 'updatedAt'>,
    expected?: Expected,
  ): Promise<boolean> {
    const values = [name, JSON.stringify(source), edition, JSON.stringify(days)];
    return this.database.transaction(async () => {
      const record = { kind: 'calendar', name } as const;
      const [stored] = await this.database.query<StoredCalendar>(LOCK, [name]);
      assertExpected(expected, record, stored);
      if (!stored && (await this.database.query(INSERT, values)).length > 0) return true;
      // It may have been created at the same moment.
      const before = stored ?? (await this.lock(name));
      assertExpected(expected, record, before);
      await this.database.query(UPDATE, values);
      if (!isDeepStrictEqual(before.days, days)) await this.retiming.restartForCalendars();
      return false;
    });
  }

  remove(name: string, expected?: Expected): Promise<StoredCalendar> {
    return this.database.transaction(async () => {
      // The lock waits for those who are storing something that names it.
      const calendar = await this.one(`${SELECT} FOR UPDATE`, name);
      assertExpected(expected, { kind: 'calendar', name }, calendar);
      for (const use of this.uses) {
        const user = await use(name);
        if (user)
          throw new ConflictException(
            coded({
              code: 'calendarInUse',
              ...user,
              message: `The calendar "${name}" is in use by ${user.kind} ${user.name}`,
            }),
          );
      }
      await this.database.prisma.calendar.delete({ where: { name } });
      return calendar;
    });
  }

  /** A recurring job stores only its next time, so it counts if its calendar runs out before `until`. */
  async findProvisional(until: number): Promise<ProvisionalJobs[]> {
    const found = await this.database.query<ProvisionalJobs>(PROVISIONAL, [until]);
    const names = (await this.editions()).map(({ name }) => name);
    const runningOut = [...(await findCalendars(this.database, names)).values()]
      .filter((each) => !each.knows(until) && !found.some(({ calendar }) => calendar === each.name))
      .map(({ name }) => name);
    if (runningOut.length === 0) return found;

    const firstDueAt = Math.max(this.clock.now(), Date.UTC(new Date(until).getUTCFullYear(), 0));
    const recurring = await this.database.query<ProvisionalJobs>(RECURRING, [runningOut]);
    return [...found, ...recurring.map((jobs) => ({ ...jobs, firstDueAt }))];
  }

  private async one(text: string, name: string): Promise<StoredCalendar> {
    const [calendar] = await this.database.query<StoredCalendar>(text, [name]);
    if (!calendar) throw new NotFoundException(`There is no calendar "${name}"`);
    return calendar;
  }

  private async usingJob(name: string): ReturnType<CalendarUse> {
    const [job] = await this.database.query<{ id: string }>(USING_JOB, [name]);
    return job && { kind: 'job', name: job.id };
  }
}
