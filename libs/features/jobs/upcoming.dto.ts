import {
  Field,
  InstantField,
  IntegerField,
  MovedView,
  NameField,
  TextField,
  ViewField,
} from '#platform/http';

export class UpcomingQuery {
  @InstantField({ description: 'At or after this time; now by default.' })
  from?: string | number;

  @InstantField({ description: 'Before this time.' })
  to?: string | number;

  @TextField({ max: 100, description: 'The zone of a local `from` or `to`.' })
  timeZone?: string;

  @NameField()
  group?: string;

  @NameField()
  handler?: string;

  @IntegerField({ min: 1, max: 1000, description: 'Items per page; 50 by default.' })
  limit?: number;

  @Field(
    { description: 'The `nextCursor` of the page before.' },
    {
      schema: { type: String },
      fault: (value) =>
        typeof value === 'string' && /^\d{1,13}-\d{1,23}$/.test(value)
          ? undefined
          : 'is not a cursor of this list',
    },
  )
  cursor?: string;
}

export class UpcomingView {
  @ViewField('time', 'For a run that waits for a retry or for quiet hours, the end of that wait.')
  dueAt!: string;

  @ViewField('text?', 'Null for a reminder of a series that has no job yet.')
  jobId!: string | null;

  @ViewField('text?', 'Null for an occurrence that has no run yet.')
  runId!: string | null;

  @ViewField('text?')
  key!: string | null;

  @ViewField('text')
  group!: string;

  @ViewField('text')
  handler!: string;

  @ViewField('text?')
  description!: string | null;

  @ViewField('text?')
  timeZone!: string | null;

  @ViewField('text?', 'The event or article that the job belongs to.')
  owner!: string | null;

  @ViewField('boolean', 'It depends on a year whose holidays are not known yet.')
  provisional!: boolean;

  @ViewField({ type: MovedView, nullable: true })
  moved!: MovedView | null;
}
