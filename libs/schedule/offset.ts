import { type Calendar, type CalendarLookup, findCalendar, type OnDayOff } from './calendar';
import { type Offset, readOffsetDuration, shift } from './duration';
import { assertInRange, readClockTime } from './instant';
import { type QuietHours, readQuietHours } from './quiet-hours';
import type { Move, ScheduleInput } from './schedule';
import { ifGiven, inField, ScheduleError } from './schedule-error';
import { midnightOf } from './wall-times';
import { requireZone, TimeZone } from './zone';

/** Where an offset leads from one start. */
export interface Reached {
  dueAt: number;
  move: Move | undefined;
  /** It was counted through a year whose holidays are not known yet. */
  isProvisional: boolean;
  /** The start, if the due time is meant to be before it. */
  deadline: number | undefined;
}

export type OffsetInput = Pick<ScheduleInput, 'calendar' | 'onDayOff' | 'atTime' | 'quietHours'>;

/** The way from a start to a due time. It is read once, and serves every occurrence of a series. */
export class OffsetRule {
  readonly offset: Offset;
  readonly calendar: Calendar | undefined;
  readonly quietHours: QuietHours | undefined;
  private readonly atTime: number | undefined;
  private readonly onDayOff: Exclude<OnDayOff, 'skip'> | undefined;
  private readonly zone: TimeZone;

  constructor(
    private readonly side: 'before' | 'after' | 'delay' | 'debounce' | 'at',
    duration: string,
    { calendar, onDayOff, atTime, quietHours }: OffsetInput,
    { zone, calendars }: { zone: TimeZone | undefined; calendars?: CalendarLookup },
  ) {
    this.offset = inField(side, () => readOffsetDuration(duration));
    this.calendar = calendar === undefined ? undefined : findCalendar(calendar, calendars);
    if (!this.calendar && this.offset.businessDays > 0) {
      throw new ScheduleError(
        { code: 'calendarRequired', message: 'counts business days, and so needs a calendar' },
        side,
      );
    }
    if (onDayOff === 'skip') {
      throw new ScheduleError(
        {
          code: 'dayOffRuleRequired',
          message: 'a single time cannot be skipped; give next or previous',
        },
        'onDayOff',
      );
    }
    this.onDayOff = onDayOff;
    this.atTime = ifGiven('atTime', atTime, readClockTime);
    this.quietHours = readQuietHours(quietHours, zone);
    const isLocal = calendar !== undefined || atTime !== undefined;
    const subject = calendar === undefined ? 'atTime' : 'a calendar';
    this.zone = isLocal ? requireZone(zone, subject) : (zone ?? TimeZone.utc);
  }

  from(start: number): Reached {
    const { zone, calendar, onDayOff, quietHours } = this;
    const counted = this.count(start);
    const wall = zone.wallTimeAt(counted);
    const workday = calendar && onDayOff ? calendar.toWorkday(wall, onDayOff) : wall;
    const planned = workday === wall ? counted : zone.firstInstantAt(workday);
    const deadline = this.side === 'before' && planned <= start ? start : undefined;
    const dueAt = quietHours?.releaseBefore(planned, deadline) ?? planned;
    inField(this.side, () => assertInRange(dueAt, 'the resulting time'));

    const countsDays = this.offset.businessDays > 0;
    const usesCalendar = countsDays || onDayOff !== undefined;
    const firstDay = countsDays ? zone.wallTimeAt(start) : wall;
    const reason = dueAt === planned ? 'day-off' : 'quiet-hours';
    return {
      dueAt,
      move: dueAt === counted ? undefined : { from: counted, reason },
      isProvisional: usesCalendar && calendar?.knows(firstDay, workday) === false,
      deadline,
    };
  }

  private count(start: number): number {
    const { zone, calendar, offset, atTime } = this;
    const sign = this.side === 'before' ? -1 : 1;
    const days = sign * offset.businessDays;
    const day =
      calendar && days !== 0
        ? zone.firstInstantAt(calendar.addWorkdays(zone.wallTimeAt(start), days))
        : start;
    const reached = shift(day, offset, zone, sign);
    if (atTime === undefined) return reached;
    return zone.firstInstantAt(midnightOf(zone.wallTimeAt(reached)) + atTime);
  }
}
