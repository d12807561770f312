/** How a message words things, and writes times, for its reader. */
import { isString } from 'class-validator';
import { DateTime, FixedOffsetZone, IANAZone } from 'luxon';
import { Field, type FieldOptions } from '#platform/http';
import type { TimeZone } from '#schedule';

/** The first two are templates. */
export interface Wording {
  starts: string;
  started: string;
  due(job: string): string;
}

const ENGLISH: Wording = {
  starts: '{{title}} starts on {{startTime}}',
  started: '{{title}} started on {{startTime}}',
  due: (job) => `Job ${job} is due`,
};

const WITHOUT_LOCALE: Wording = {
  ...ENGLISH,
  starts: '{{title}} starts at {{startTime}}',
  started: '{{title}} started at {{startTime}}',
};

/** By language and script. */
const WORDINGS: Partial<Record<string, Wording>> = {
  'en-Latn': ENGLISH,
  'zh-Hans': {
    starts: '{{title}}将于{{startTime}}开始',
    started: '{{title}}已于{{startTime}}开始',
    due: (job) => `任务 ${job} 已到执行时间`,
  },
  'zh-Hant': {
    starts: '{{title}}將於{{startTime}}開始',
    started: '{{title}}已於{{startTime}}開始',
    due: (job) => `任務 ${job} 已到執行時間`,
  },
};

/** For other languages, in which an English sentence around the date would be out of place. */
const WORDLESS: Wording = {
  starts: '{{title}} – {{startTime}}',
  started: '{{title}} – {{startTime}}',
  due: (job) => job,
};

export function wordingOf(locale: string | undefined): Wording {
  if (locale === undefined) return WITHOUT_LOCALE;
  const { language, script } = new Intl.Locale(locale).maximize();
  return WORDINGS[`${language}-${script}`] ?? WORDLESS;
}

/** Takes POSIX's spelling too, as in `zh_CN.UTF-8`. */
function knownLocale(value: unknown): string | undefined {
  if (!isString(value) || value.length > 100) return undefined;
  try {
    const tag = value.trim().replace(/\..*/, '').replaceAll('_', '-');
    return Intl.DateTimeFormat.supportedLocalesOf(tag)[0];
  } catch {
    return undefined;
  }
}

/** A language tag, which is read in its standard spelling. */
export function LocaleField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: String },
    coerce: (value) => knownLocale(value) ?? value,
    fault: (value) =>
      knownLocale(value)
        ? undefined
        : {
            code: 'unknownLocale',
            message: 'must be a known language tag, such as en-GB or zh-CN',
          },
  });
}

export type WrittenTime = Record<'startTime' | 'date' | 'time' | 'timeZone', string>;

/** Intl is given only the wall time, since its own zone rules may be years old. */
export function writeTime(instant: number, zone: TimeZone, locale?: string): WrittenTime {
  const wall = DateTime.fromMillis(zone.wallTimeAt(instant), { zone: 'utc', locale });
  if (locale === undefined) {
    const iso = wall.toJSDate().toISOString();
    const [date, time] = [iso.slice(0, 10), iso.slice(11, 19).replace(/:00$/, '')];
    return { startTime: `${date} ${time} (${zone.name})`, date, time, timeZone: zone.name };
  }

  // A narrow space, which Intl puts before PM, makes an SMS take twice as many parts.
  const write = (style: Intl.DateTimeFormatOptions): string =>
    wall.toLocaleString(style).replaceAll('\u202f', ' ');
  const timeStyle = wall.second === 0 ? 'short' : 'medium';
  const timeZone = zoneName(instant, zone, locale);
  const aside = /^(zh|ja)\b/.test(locale) ? `（${timeZone}）` : ` (${timeZone})`;
  return {
    startTime: write({ dateStyle: 'full', timeStyle }) + aside,
    date: write({ dateStyle: 'long' }),
    time: write({ timeStyle }),
    timeZone,
  };
}

/** Intl's name, such as 中国标准时间, stands for an offset, so it serves only if Intl has the right one. */
function zoneName(instant: number, zone: TimeZone, locale: string): string {
  const minutes = zone.offsetAt(instant) / 60_000;
  const known = IANAZone.create(zone.name);
  const name =
    // Newer versions of Node take +05:30 for a zone too, and would word it differently.
    !/^[+-]/.test(zone.name) &&
    known.isValid &&
    known.offset(instant) === minutes &&
    known.offsetName(instant, { format: 'long', locale });
  return name || FixedOffsetZone.instance(minutes).name;
}
