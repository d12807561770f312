/** Brings the dates that spreadsheets write into forms that cannot be misread. */
import { InputError } from '#platform/http';
import { DAY_MS } from '#schedule';
import type { BulkEventsOptions } from './bulk.dto';

export type DateOrder = BulkEventsOptions['dateOrder'];

const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d),?/;
const MONTH_NAME = /^(\d\d?-[a-z]{3}-)(\d\d)(?!\d)/i;
/** A date cell without its format shows the days since this one. */
const SERIAL = { form: /^\d{5}([.,]\d+)?$/, epoch: Date.UTC(1899, 11, 30) };
/** Not 0.30, which is how some countries write half past midnight. */
const PART_OF_A_DAY = /^0[.,](\d{3,}|5|25|75)$/;
const MIDNIGHT = /[ T](0?0:00(:00)?|12:00(:00)? ?AM)$/i;
const SPAN = /^\d\d?:\d\d ?- ?\d\d?:\d\d$/;

/** One day past the 12th shows the order of the whole column. */
export function dateOrderOf(dates: readonly string[]): DateOrder {
  const orders = new Set(dates.map(orderShownBy).filter(Boolean));
  return orders.size === 1 ? [...orders][0] : undefined;
}

function orderShownBy(text: string): DateOrder {
  const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
  if (Number(second) > 12) return 'mdy';
  return Number(first) > 12 || separator === '.' ? 'dmy' : undefined;
}

/** For a start in two cells. Exports give a date its midnight, and a bare time is a part of a day. */
export function joinDateAndTime(date: string, time: string): string {
  if (SPAN.test(time)) {
    const message = `"${time}" is a span of time; give only its start`;
    throw new InputError('startTime', { code: 'timeSpan', text: time, message });
  }
  const clock = PART_OF_A_DAY.test(time) ? serialText(time).slice(11) : time;
  return `${date.replace(MIDNIGHT, '')} ${clock}`;
}

function serialText(serial: string): string {
  const days = Number(serial.replace(',', '.'));
  const wall = SERIAL.epoch + Math.round((days * DAY_MS) / 1000) * 1000;
  return new Date(wall).toISOString().slice(0, Number.isInteger(days) ? 10 : 19);
}

export function readSheetDate(text: string, order: DateOrder): string {
  if (SERIAL.form.test(text)) return serialText(text);
  const [date, first = '', , second = '', year = ''] = YEAR_LAST.exec(text) ?? [];
  if (!date) return text.replace(MONTH_NAME, '$120$2');
  if (!order && Number(first) !== Number(second)) {
    const advice = 'write 2027-07-16, or set dateOrder to dmy or mdy';
    throw new InputError('startTime', {
      code: 'ambiguousDate',
      text,
      message: `"${text}" may have the day or the month first; ${advice}`,
    });
  }
  const [month, day] = order === 'mdy' ? [first, second] : [second, first];
  const parts = [year.padStart(4, '20'), month.padStart(2, '0'), day.padStart(2, '0')];
  return parts.join('-') + text.slice(date.length);
}
