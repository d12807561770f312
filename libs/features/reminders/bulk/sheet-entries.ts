/** Turns a spreadsheet's rows into events. A row is a reminder, and rows with one key are one event. */
import { InputError, codeAndParams, type RowFault } from '#platform/http';
import { parseExact } from '#platform/json';
import type { Entries, Entry } from './entries';
import { readSheet, type SheetRow } from './sheet';
import { type DateOrder, dateOrderOf, joinDateAndTime, readSheetDate } from './sheet-dates';

type Fields = Record<string, unknown>;
type Cells = SheetRow['cells'];

interface SheetEvent {
  row: number;
  fields: Fields;
  reminders: { row: number; fields: Fields }[];
}

const ROUNDED_NUMBER = /^\d([.,]\d+)?E\+\d\d$/;

export function readSheetEntries(text: string, givenOrder: DateOrder): Entries {
  const { rows, ignoredColumns } = readSheet(text);
  const order =
    givenOrder ?? dateOrderOf(rows.map(({ cells }) => cells.date ?? cells.startTime ?? ''));
  const events = new Map<string, SheetEvent>();
  const faults: RowFault[] = [];
  let event: SheetEvent | undefined;
  let group: string | undefined;

  for (const { number: row, cells, overflows } of rows) {
    if (Object.keys(cells).length === 0) continue;
    try {
      assertIntact(cells, overflows);
      const fields = eventFields(cells, order);
      const reminders = reminderFields(cells);
      // A cell that is merged over several rows is saved in the first of them only.
      if (cells.key !== undefined || Object.keys(fields).length > 0 || !event) {
        if (cells.key === undefined)
          throw new InputError('key', { code: 'required', message: 'is required' });
        group = cells.group ?? (cells.key === event?.fields.key ? group : undefined);
        const address = JSON.stringify([group, cells.key]);
        event = events.get(address) ?? { row, fields: {}, reminders: [] };
        events.set(address, event);
      }
      addFields(event, fields);
      event.reminders.push(...reminders.map((each) => ({ row, fields: each })));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push({ row, field: error.field, detail: error.reason, ...codeAndParams(error.cause) });
    }
  }
  return { entries: [...events.values()].map(entryOf), faults, ignoredColumns };
}

function assertIntact(cells: Cells, overflows: boolean): void {
  if (overflows) {
    throw new InputError('', {
      code: 'extraCells',
      message:
        'has more cells than there are headings; put quotes around a text with the delimiter',
    });
  }
  for (const column of ['key', 'recipient', 'id'] as const) {
    if (!ROUNDED_NUMBER.test(cells[column] ?? '')) continue;
    const fault = 'is a number that the spreadsheet has rounded; format the column as text';
    throw new InputError(column, { code: 'roundedNumber', message: `"${cells[column]}" ${fault}` });
  }
}

function eventFields(cells: Cells, order: DateOrder): Fields {
  const { key, group, title, tags, timeZone, rrule, allowPast } = cells;
  const [date, time] = [cells.date, cells.startTime].filter(Boolean);
  const day = date && readSheetDate(date, order);
  const startTime = day && time ? joinDateAndTime(day, time) : day;
  return given({ key, group, title, tags, startTime, timeZone, rrule, allowPast });
}

function addFields(event: SheetEvent, fields: Fields): void {
  for (const [name, value] of Object.entries(fields)) {
    if ((event.fields[name] ??= value) === value) continue;
    throw new InputError(name, {
      code: 'repeatedKey',
      row: event.row,
      message: `differs from that of row ${event.row}, which has the same key`,
    });
  }
}

/** A cell may list several offsets, as `1d; 15m`. */
function reminderFields(cells: Cells): Fields[] {
  const { recipient, id, handler, locale, calendar, onDayOff, atTime } = cells;
  const shared = given({
    recipient,
    id,
    handler,
    payload: payloadOf(cells),
    timeZone: cells.recipientTimeZone,
    locale,
    calendar,
    onDayOff,
    atTime,
    quietHours: cells.quietHours && quietHoursOf(cells.quietHours),
  });
  const offsets = (['before', 'after'] as const).flatMap((side) =>
    (cells[side]?.split(/[;；|\n]/) ?? [])
      .filter((each) => each.trim())
      .map((each) => ({ [side]: oneOffset(side, each.trim()) })),
  );
  if (offsets.length === 0 && Object.keys(shared).length > 0) {
    throw new InputError('before', {
      code: 'required',
      message: 'is required for a reminder, or else after',
    });
  }
  return offsets.map((offset) => ({ ...shared, ...offset }));
}

/** A comma may part two offsets, or the parts of one. Python's `1 day, 2:00:00` is always one. */
function oneOffset(side: string, text: string): string {
  if (!/\p{L} ?[,，] ?\d[^:]*$/u.test(text)) return text;
  throw new InputError(
    side,
    `"${text}" may be one offset or several; write 1d2h for one, or 1d; 2h for two`,
  );
}

function payloadOf({ payload, channel, subject, text }: Cells): unknown {
  const message = given({ channel, subject, text });
  const hasMessage = Object.keys(message).length > 0;
  if (payload === undefined) return hasMessage ? message : undefined;
  if (hasMessage && !payload.startsWith('{')) {
    throw new InputError('payload', {
      code: 'wrongType',
      expected: 'object',
      message: 'must be a JSON object, to go with channel, subject or text',
    });
  }
  try {
    return hasMessage ? { ...(parseExact(payload) as Fields), ...message } : parseExact(payload);
  } catch {
    throw new InputError('payload', {
      code: 'wrongType',
      expected: 'object',
      message: 'must be JSON, such as {"form": 7}',
    });
  }
}

function quietHoursOf(text: string): Fields {
  const [from, to, ...more] = text.split(/[-–—~～至]| to /).map((time) => time.trim());
  if (from && to && more.length === 0) return { from, to };
  throw new InputError('quietHours', {
    code: 'notQuietHours',
    text,
    message: `"${text}" is not a span of the day; write 22:00-08:00`,
  });
}

function given(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function entryOf({ row, fields, reminders }: SheetEvent): Entry {
  return {
    fields: { ...fields, reminders: reminders.map((reminder) => reminder.fields) },
    locate(path) {
      const [, index, field = ''] = /^reminders\[(\d+)\]\.?(.*)/.exec(path) ?? [];
      const reminder = reminders[Number(index)];
      if (!reminder) return { row, field: path };
      return { row: reminder.row, field: field === 'timeZone' ? 'recipientTimeZone' : field };
    },
  };
}
