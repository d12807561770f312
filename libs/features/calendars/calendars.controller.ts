import { Body, Controller, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Command } from '#features/access';
import {
  Allow,
  type Expected,
  IfMatch,
  NeedsBody,
  Precondition,
  readInput,
  Route,
} from '#platform/http';
import { CalendarSources } from './calendar-sources';
import { CalendarInput, CalendarName, CalendarView } from './calendar.dto';

function nameOf(name: string): string {
  return readInput(CalendarName, { name }).name;
}

@Controller('api/v1/calendars')
export class CalendarsController {
  constructor(private readonly calendars: CalendarSources) {}

  @Route('GET', 'List all calendars by name', { page: CalendarView })
  @Allow('read')
  async list() {
    return { items: await this.calendars.list(), nextCursor: null };
  }

  @Route('GET :name', 'Read a calendar, with the days that its sources give', CalendarView)
  @Allow('read')
  get(@Param('name') name: string) {
    return this.calendars.get(nameOf(name));
  }

  @Route('PUT :name', 'Create or replace a calendar; due times that depend on it move', {
    created: CalendarView,
    existing: 'The calendar existed.',
  })
  @Command('administer', 'calendar.change', { ifNew: 'calendar.create' })
  @NeedsBody()
  async put(
    @Param('name') name: string,
    @Body() input: CalendarInput,
    @Precondition() expected: Expected,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    if (await this.calendars.put(nameOf(name), input, expected)) reply.status(201);
    return this.get(name);
  }

  @Route('DELETE :name', 'Remove a calendar that is not in use', CalendarView)
  @Command('administer', 'calendar.remove')
  remove(@Param('name') name: string, @IfMatch() expected: Expected) {
    return this.calendars.remove(nameOf(name), expected);
  }
}
