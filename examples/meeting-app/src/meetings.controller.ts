import { Body, Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { TminusClient } from 'tminus/client';
import { type Notice, Notices } from './notices';

interface Meeting {
  title: string;
  startTime: string;
  timeZone?: string;
  attendees?: string | string[];
}

@Controller('meetings/:id')
export class MeetingsController {
  constructor(
    private readonly tminus: TminusClient,
    private readonly notices: Notices,
  ) {}

  /** Creating, moving and renaming are one call. tminus works out which reminders that changes. */
  @Put()
  async save(@Param('id') id: string, @Body() meeting: Meeting): Promise<void> {
    const { title, startTime, timeZone, attendees = [] } = meeting;
    const reminders = [attendees].flat().map((attendee) => ({
      before: '15m',
      recipient: attendee,
      handler: 'remindAttendee',
      payload: { attendee },
    }));
    await this.tminus.events.put(`meeting:${id}`, { title, startTime, timeZone, reminders });
  }

  @Delete()
  async cancel(@Param('id') id: string): Promise<void> {
    await this.tminus.events.remove(`meeting:${id}`);
  }

  @Get('notices')
  sent(@Param('id') id: string): Promise<Notice[]> {
    return this.notices.of(`meeting:${id}`);
  }
}
