import { RetryDto } from '#engine';
import type { RunEvent } from '#features/reminders';
import { RunState } from '#platform/database';
import {
  BooleanField,
  DurationField,
  Field,
  InputError,
  IntegerField,
  JsonField,
  NameField,
  NestedField,
  readInput,
  TextField,
  ViewField,
} from '#platform/http';

const MAX_HANDLERS = 100;
const MAX_LINES = 1000;

class HandlerName {
  @NameField({ required: true })
  name!: string;
}

/** No valid name is the queue of a group's executors, so a consumer cannot claim from those. */
function readHandlers(value: unknown, field: string): string[] {
  const names = [value].flat();
  if (names.length === 0 || names.length > MAX_HANDLERS) {
    throw new InputError(field, `must name from 1 to ${MAX_HANDLERS} handlers`);
  }
  const read = names.map((name, index) => {
    try {
      return readInput(HandlerName, { name }).name;
    } catch (error) {
      throw new InputError(`${field}[${index}]`, (error as InputError).reason);
    }
  });
  return [...new Set(read)].sort();
}

/** Who a consumer is. The same key and the same fields, but for `max`, are the same consumer. */
export class ConsumerInput {
  @Field(
    { required: true, example: ['sendInvoice'], description: 'Whose runs to claim.' },
    {
      schema: { type: [String], minItems: 1, maxItems: MAX_HANDLERS },
      coerce: readHandlers,
      fault: () => undefined,
    },
  )
  handlers!: string[];

  @IntegerField({ min: 1, max: 100, description: 'The most runs to claim; 1 by default.' })
  max?: number;

  @NameField({ description: "Names this consumer in the history; its key's name by default." })
  name?: string;

  @NestedField(RetryDto, { description: "For the settings that a job's own `retry` leaves out." })
  retry?: RetryDto;

  @DurationField({ min: '1ms', example: '15m', description: 'For jobs that set no `timeout`.' })
  timeout?: string;

  @BooleanField({
    description: 'True lets heartbeats hold back a retry after a timeout, until you report.',
  })
  overrun?: boolean;
}

export class ClaimInput extends ConsumerInput {
  @DurationField({
    max: '60s',
    example: '30s',
    description: 'For a run to come due; 0s by default.',
  })
  wait?: string;
}

export class LeaseInput {
  @TextField({ required: true, max: 200, description: 'As the claim gave it.' })
  token!: string;
}

export class LogInput extends LeaseInput {
  // As for an error, any text will do.
  @Field(
    { required: true, example: ['Sent'], description: 'Of each, 16,000 characters are kept.' },
    {
      schema: { type: [String], maxItems: MAX_LINES },
      coerce: (value) => [value].flat(),
      fault: (value) => linesFault(value as unknown[]),
    },
  )
  lines!: string[];

  @IntegerField({
    min: 0,
    max: 1_000_000,
    description: 'How many lines this attempt has sent before. It makes the call safe to repeat.',
  })
  offset?: number;
}

function linesFault(lines: unknown[]): string | undefined {
  if (lines.length > MAX_LINES) return `must have at most ${MAX_LINES} items`;
  return lines.every((line) => typeof line === 'string') ? undefined : 'must be a list of texts';
}

export class CompleteInput extends LeaseInput {
  @JsonField({ description: 'Any JSON up to 256 KiB.' })
  result?: unknown;
}

export class FailInput extends LeaseInput {
  // Any text will do: refusing a report for its wording would leave the run to its lease.
  @Field(
    { description: 'What went wrong. The first 16,000 characters are kept.' },
    {
      schema: { type: String },
      fault: (value) => (typeof value === 'string' ? undefined : 'must be text'),
    },
  )
  error?: string;

  @BooleanField({ description: 'True fails the run with no further attempt.' })
  final?: boolean;

  @DurationField({ max: '365d', description: 'The least wait before the next attempt.' })
  retryAfter?: string;

  @BooleanField({ description: 'True records the attempt as timed out.' })
  timedOut?: boolean;
}

export class ClaimedRunView {
  @ViewField('text', 'The same on every attempt, so it can make side effects safe to repeat.')
  id!: string;

  @ViewField('text', 'Proves the lease in each later call.')
  token!: string;

  @ViewField('time', 'End the attempt or send a heartbeat before this time.')
  leaseExpiresAt!: string;

  @ViewField('time', 'When the attempt fails if it has not ended, whatever its heartbeats.')
  timesOutAt!: string;

  @ViewField('integer', 'How long the lease lasts from the claim, and from each heartbeat.')
  leaseMs!: number;

  @ViewField('integer', 'How long the attempt may take.')
  timeoutMs!: number;

  @ViewField('text')
  jobId!: string;

  @ViewField('text?', "The job's key.")
  key!: string | null;

  @ViewField('text', "The name of the job's group.")
  group!: string;

  @ViewField('text')
  handler!: string;

  @ViewField('json?')
  payload!: unknown;

  @ViewField('json?', 'For a reminder, its event as it is now.')
  event!: RunEvent | null;

  @ViewField('time')
  dueAt!: string;

  @ViewField('integer', 'Counts from 1.')
  attempt!: number;

  @ViewField(
    'text?',
    'The W3C trace context of the request that made the job. Link your span to it.',
  )
  traceparent!: string | null;

  @ViewField('text?')
  tracestate!: string | null;

  @ViewField(
    'boolean',
    "The request asked for this run alone, so it may be your span's parent too.",
  )
  continuesTrace!: boolean;
}

export class ClaimedRunsView {
  @ViewField([ClaimedRunView], 'Highest priority first. Empty if nothing came due in time.')
  items!: ClaimedRunView[];
}

export class LeaseView {
  @ViewField('time')
  leaseExpiresAt!: string;

  @ViewField('boolean', 'Somebody has cancelled the run: stop the work, and report a failure.')
  cancelRequested!: boolean;
}

export class LogView {
  @ViewField('integer', 'How many lines the attempt has now.')
  lines!: number;

  @ViewField('boolean', 'The log has reached its limit, and further lines are dropped.')
  isFull!: boolean;
}

export class ConsumerView {
  @ViewField('text', 'Its name among the workers.')
  name!: string;
}

export class ReportedRunView {
  @ViewField('text')
  id!: string;

  @ViewField({ enum: RunState }, '`pending` after a failure means that it will be tried again.')
  state!: RunState;
}
