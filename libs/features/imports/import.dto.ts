import { JobInput } from '#features/jobs';
import {
  BooleanField,
  Field,
  KeyField,
  NameField,
  NestedField,
  NestedListField,
  TextField,
  TextListField,
  ViewField,
} from '#platform/http';

export class ImportItem {
  @TextField({
    required: true,
    max: 4000,
    description: 'Names the item in the other system. An origin gives one job in a group, ever.',
  })
  origin!: string;

  // It is read later, so that one bad job does not hold up the rest.
  @Field({ required: true }, { schema: { type: JobInput }, fault: () => undefined })
  job!: JobInput;

  @TextField({
    max: 255,
    description:
      'Differs when the item has changed there. Without it, any difference in `job` counts.',
  })
  revision?: string;

  @KeyField({ description: 'The key of a job from an earlier import, which this one succeeds.' })
  replaces?: string;
}

export class HandBack {
  @TextField({ required: true, max: 255 })
  prefix!: string;

  @TextListField({ required: true, max: 255, maxItems: 10_000 })
  queues!: string[];
}

export class ImportInput {
  @BooleanField({ description: 'Answers with what the call would do, and stores nothing.' })
  dryRun?: boolean;

  @NameField({ description: 'For all the jobs; `default` by default.' })
  group?: string;

  @NestedField(HandBack, {
    description: 'BullMQ queues. The call is refused unless `queueJobHandler` would reach them.',
  })
  handBack?: HandBack;

  @NestedListField(ImportItem, { required: true, max: 200 })
  items!: ImportItem[];
}

const RESULTS = ['created', 'updated', 'unchanged', 'gone', 'refused'] as const;

export class ImportResult {
  @ViewField({ enum: RESULTS }, '`gone`: it was imported, and has been removed or purged since.')
  result!: (typeof RESULTS)[number];

  @ViewField('text?', 'Why it was refused.')
  detail!: string | null;

  @ViewField('time?', 'Of a job that was created or updated.')
  nextRunAt!: string | null;
}

export class ImportResults {
  @ViewField([ImportResult], 'In the order given.')
  items!: ImportResult[];

  @ViewField('time', "By the server's clock.")
  now!: string;
}
