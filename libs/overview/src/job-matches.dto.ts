import { ChoiceField, NestedField, ViewField } from '#api';
import { JobQuery } from '#jobs';

export const ACTIONS = ['start', 'stop', 'trigger', 'remove'] as const;
export type Action = (typeof ACTIONS)[number];

export class MatchCount {
  @ViewField('integer')
  count!: number;

  @ViewField('text?', 'As `filter.cursor`, it leaves out every job created after this count.')
  cursor!: string | null;
}

export class MatchesInput {
  @ChoiceField(ACTIONS, { required: true })
  action!: Action;

  @NestedField(JobQuery, {
    required: true,
    description: 'What `GET /jobs` takes. The call acts on the page that this would list.',
    example: { state: ['stopped'], limit: 500 },
  })
  filter!: JobQuery;
}

export class MatchesResult {
  @ViewField({ type: String, isArray: true }, 'The ids of the jobs that it was done to.')
  done!: string[];

  @ViewField('integer', 'How many jobs were in a state, or had an owner, that rules it out.')
  skipped!: number;

  @ViewField('text?', 'The `filter.cursor` of the next call, or null after the last page.')
  nextCursor!: string | null;
}
