import { isString } from 'class-validator';
import { MASK, UrlField } from '#features/delivery';
import { ReminderInput } from '#features/reminders';
import {
  BooleanField,
  DurationField,
  Field,
  InputError,
  InstantField,
  IntegerField,
  NameField,
  NestedListField,
  PageQuery,
  readInput,
  TextField,
} from '#platform/http';
import { inField, readZone, type TimeZone } from '#schedule';
import { MAX_FEED_BYTES } from './feed-fetcher';

const MAX_RULES = 50;
const MAX_NAME_LENGTH = 100;

const EXAMPLE_ICS =
  'BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART:20300716T100000Z\nEND:VEVENT\nEND:VCALENDAR';

/** One of `url` and `ics`. A feed that exists keeps its own if neither is given. */
class FeedSource {
  @UrlField({
    description: 'The address of an iCalendar file. It is never shown again.',
    rewrite: (url) => url.replace(/^webcals?:/i, 'https:'),
  })
  url?: string;

  @TextField({
    max: MAX_FEED_BYTES,
    example: EXAMPLE_ICS,
    description: 'The text of an iCalendar file.',
  })
  ics?: string;

  @TextField({
    max: 100,
    example: 'Asia/Shanghai',
    description: 'For dates, and times that name no zone; `TMINUS_TIME_ZONE` by default.',
  })
  timeZone?: string;
}

/** A reminder for every meeting. It needs one of `before`, `after` and `alarms`. */
export class FeedRule extends ReminderInput {
  @BooleanField({ description: 'One to each attendee who has not declined, as its `recipient`.' })
  attendees?: boolean;

  @BooleanField({ description: "At the times of the meeting's own alarms." })
  alarms?: boolean;
}

export class FeedInput extends FeedSource {
  @NestedListField(FeedRule, {
    max: MAX_RULES,
    description: "What each meeting gets. Without it, the file's own alarms count.",
  })
  reminders?: FeedRule[];

  @DurationField({
    min: '1m',
    max: '7d',
    description: 'How often it is read; 15m by default, or 1d for a file.',
  })
  refresh?: string;

  @NameField({ description: '`default` by default. A group is created when it is first used.' })
  group?: string;
}

export class FeedPreviewInput extends FeedSource {
  @InstantField({ required: true, description: 'The earliest start.' })
  from!: string | number;

  @InstantField({
    required: true,
    example: '2030-08-01T00:00:00Z',
    description: 'Starts are before this.',
  })
  to!: string | number;

  @IntegerField({ min: 1, max: 5000, description: 'Items per page; 5000 by default.' })
  limit?: number;

  @Field(
    { description: 'The `nextCursor` of the page before.' },
    {
      schema: { type: String },
      fault: (value) =>
        isString(value) && /^\d{1,15}-\d{1,5}$/.test(value) ? undefined : 'is not a `nextCursor`',
    },
  )
  cursor?: string;
}

class FeedName {
  @NameField({ required: true })
  name!: string;
}

/** It is a part of its events' keys, and so is shorter than other names. */
export function assertFeedName(name: string): void {
  if (name.length > MAX_NAME_LENGTH || readInput(FeedName, { name }).name !== name) {
    throw new InputError('name', {
      code: 'tooLong',
      max: MAX_NAME_LENGTH,
      message: `must have at most ${MAX_NAME_LENGTH} characters, and no space around them`,
    });
  }
}

export class FeedQuery extends PageQuery {
  @NameField()
  group?: string;
}

export type Source = { url: string; ics: null } | { url: null; ics: string };

/** A masked address stands for the stored one. */
export function sourceOf({ url, ics }: FeedSource, storedUrl: string | null = null): Source {
  if (url === undefined && ics !== undefined) return { url: null, ics };
  if (url === undefined || ics !== undefined) {
    throw new InputError('', { code: 'required', message: 'give exactly one of url and ics' });
  }
  if (url !== MASK) return { url, ics: null };
  if (storedUrl !== null) return { url: storedUrl, ics: null };
  throw new InputError('url', {
    code: 'secretRequired',
    message: `is ${MASK}, which only keeps a stored address; give the address`,
  });
}

export function zoneOf({ timeZone }: FeedSource, defaultZone: string | undefined): TimeZone {
  const name = timeZone ?? defaultZone;
  if (name !== undefined) return inField('timeZone', () => readZone(name));
  throw new InputError('timeZone', {
    code: 'zoneRequired',
    message: 'is required, unless TMINUS_TIME_ZONE is set',
  });
}
