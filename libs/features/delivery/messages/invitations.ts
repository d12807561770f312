import { Injectable } from '@nestjs/common';
import { findGroup } from '#engine';
import type { ReminderContext, RunEvent } from '#features/reminders';
import { Clock, Database } from '#platform/database';
import { only } from '#platform/runtime';
import { durationMs } from '#schedule';
import { invitationUid } from './invitation-uid';
import type { Invitation } from './message';
import type { InvitationOptions } from './message-options';

const DEFAULT_DURATION = '1h';

const NUMBER_START = `
  INSERT INTO tminus.invitations AS sent (uid, start_time) VALUES ($1, tminus.from_ms($2))
  ON CONFLICT (uid) DO UPDATE SET
    start_time = excluded.start_time,
    sequence = sent.sequence + (sent.start_time <> excluded.start_time)::integer
  RETURNING sequence`;

/** Numbers the starts that an event is announced with, so that a calendar moves the entry it has. */
@Injectable()
export class Invitations {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async issue(
    run: ReminderContext,
    event: RunEvent,
    options: InvitationOptions,
  ): Promise<Invitation> {
    const { duration = DEFAULT_DURATION, location } = options;
    const group = await findGroup(this.database, run.group);
    const inviter = { installationId: this.database.installationId, groupId: group?.id };
    const uid = invitationUid(inviter, event, run.calendarEntry);
    const start = Date.parse(event.startTime);
    const { sequence } = only(
      await this.database.query<{ sequence: number }>(NUMBER_START, [uid, start]),
    );
    const title = event.title ?? event.key;
    const end = start + durationMs(duration);
    return { uid, sequence, title, start, end, location, sentAt: this.clock.now() };
  }
}
