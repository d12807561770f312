import { Injectable } from '@nestjs/common';
import { FinalError, JobHandler, type RunContext } from 'tminus/nest';
import { Database } from './database';

export interface Notice {
  attendee: string;
  text: string;
}

/** The in-app notices that remind attendees of their meetings. */
@Injectable()
export class Notices {
  constructor(private readonly database: Database) {}

  /** A run can be attempted twice, always under one id, so that id keeps the notice single. */
  @JobHandler('remindAttendee')
  async remind({ attendee }: { attendee: string }, { id, event }: RunContext): Promise<void> {
    if (!event) throw new FinalError('This handler is for the reminders of an event');
    await this.database.pool.query(
      `INSERT INTO notices (run_id, meeting, attendee, text) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING`,
      [id, event.key, attendee, `${event.title ?? 'Your meeting'} starts at ${event.startTime}`],
    );
  }

  /** Runs once a night, however many instances of the app there are. */
  @JobHandler('purgeNotices', { cron: '0 4 * * *', timeZone: 'UTC' })
  async purge(_payload: unknown, run: RunContext): Promise<void> {
    const { rowCount } = await this.database.pool.query(
      "DELETE FROM notices WHERE sent_at < now() - interval '30 days'",
    );
    run.log('Purged %d notices', rowCount);
  }

  async of(meeting: string): Promise<Notice[]> {
    const { rows } = await this.database.pool.query<Notice>(
      'SELECT attendee, text FROM notices WHERE meeting = $1 ORDER BY attendee, sent_at',
      [meeting],
    );
    return rows;
  }
}
