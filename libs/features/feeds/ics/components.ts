/** Splits a file into components. A line is parsed only when it is asked for, so a bad one harms little. */
import ICAL from 'ical.js';
import { unfolded } from '#platform/ics';
import type { Pace } from '../pacer';

/** A file, or a part of one, that cannot be used. */
export class IcsError extends Error {
  override readonly name = 'IcsError';

  constructor(
    message: string,
    readonly code?: 'notICalendar' | 'calendarCutOff',
  ) {
    super(message);
  }
}

export interface Property {
  /** By name in lower case. */
  parameters: Partial<Record<string, string | string[]>>;
  value: string;
}

/** Leaves values as they are written: the library's own readers refuse or bend what programs write. */
const RAW_VALUES = { ...ICAL.design.icalendar, value: {}, property: {} };
/** Outlook does not quote a zone's name, although it may have colons and commas. */
const BARE_ZONE = /;TZID=(?!")(.{1,200}?)(?=;[\w-]+=|:\s*\d{4}-?\d\d-?\d\d)/i;
/** The start of a calendar or an event that shares its line, as in a file that is indented or on one line. */
const MISPLACED_BEGIN = /^BEGIN:V(CALENDAR|EVENT)\s*\S|.BEGIN:VEVENT/i;
const TOP_LEVEL = new Set(['VEVENT', 'VTODO', 'VJOURNAL', 'VTIMEZONE']);
const MAX_LINE_LENGTH = 200_000;
const MAX_PARAMETERS = 50;

export class Component {
  readonly children: Component[] = [];
  private readonly lines = new Map<string, string[]>();

  constructor(readonly kind: string) {}

  add(name: string, line: string): void {
    const lines = this.lines.get(name);
    if (lines) lines.push(line);
    else this.lines.set(name, [line]);
  }

  all(name: string): Property[] {
    return (this.lines.get(name) ?? []).map((line) => readProperty(name, line));
  }

  first(name: string): Property | undefined {
    const line = this.lines.get(name)?.[0];
    return line === undefined ? undefined : readProperty(name, line);
  }

  /** A text value without its escapes. It is empty if there is none. */
  text(name: string): string {
    return (this.first(name)?.value ?? '')
      .replace(/\\([\\;,n])/gi, (_all, sign: string) => (/n/i.test(sign) ? '\n' : sign))
      .replaceAll('\0', '')
      .toWellFormed();
  }

  childrenOf(...kinds: string[]): Component[] {
    return this.children.filter(({ kind }) => kinds.includes(kind));
  }
}

/** A parameter's value in upper case, or an empty text. */
export function keywordOf({ parameters }: Property, name: string): string {
  return String(parameters[name] ?? '').toUpperCase();
}

function readProperty(name: string, line: string): Property {
  const head = line.slice(0, line.lastIndexOf(':'));
  if (line.length > MAX_LINE_LENGTH || (line[name.length] === ';' && hasManyParameters(head))) {
    throw new IcsError(`${name} is too long`);
  }
  try {
    const quoted = line.replace(BARE_ZONE, ';TZID="$1"');
    const parsed = ICAL.parse.property(quoted, RAW_VALUES) as unknown[];
    return { parameters: parsed[1] as Property['parameters'], value: String(parsed[3]).trim() };
  } catch {
    throw new IcsError(`${name} is not a line of the form NAME;PARAMETER=VALUE:VALUE`);
  }
}

function hasManyParameters(head: string): boolean {
  return head.split('=', MAX_PARAMETERS + 1).length > MAX_PARAMETERS;
}

/** Refuses a file that has no end or damaged lines: what it hides must not be taken as cancelled. */
export async function calendarsIn(file: string, pace: Pace): Promise<Component[]> {
  const text = file.trimStart();
  if (!/^BEGIN:VCALENDAR/i.test(text)) {
    const what = text.startsWith('<') ? 'a web page, not' : 'not';
    throw new IcsError(
      `is ${what} an iCalendar file, which starts with BEGIN:VCALENDAR`,
      'notICalendar',
    );
  }
  const root = new Component('');
  const open: Component[] = [];
  let count = 0;
  for (const line of unfolded(text)) {
    if (++count % 500 === 0) await pace();
    const name = /^[\w-]+(?=[;:])/.exec(line)?.[0].toUpperCase();
    const isBoundary = name === 'BEGIN' || name === 'END';
    // An event's own text may say anything.
    if ((isBoundary || open.length <= 1) && MISPLACED_BEGIN.test(line)) {
      throw new IcsError(
        'has damaged lines: BEGIN:VCALENDAR and BEGIN:VEVENT must each be alone on a line, and neither that line nor the next may be indented',
      );
    }
    if (!isBoundary) {
      if (name) open.at(-1)?.add(name, line);
      continue;
    }
    const kind = line
      .slice(name.length + 1)
      .trim()
      .toUpperCase();
    if (name === 'END') {
      const depth = open.findLastIndex((component) => component.kind === kind);
      if (depth >= 0) open.length = depth;
    } else if (open.length > 0 || kind === 'VCALENDAR') {
      if (kind === 'VCALENDAR' && open[0]?.children.length) throw cutOff();
      // One that lacks its END must not swallow those after it.
      open.length = Math.min(open.length, depthOf(kind));
      const component = new Component(kind);
      (open.at(-1) ?? root).children.push(component);
      open.push(component);
    }
  }
  if (open.length > 0) throw cutOff();
  return root.children;
}

function cutOff(): IcsError {
  return new IcsError('is cut off: it does not end with END:VCALENDAR', 'calendarCutOff');
}

function depthOf(kind: string): number {
  if (kind === 'VCALENDAR') return 0;
  if (TOP_LEVEL.has(kind)) return 1;
  return kind === 'VALARM' ? 2 : 3;
}
