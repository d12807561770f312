import {
  Field,
  NameField,
  TextField,
  TextListField,
  VersionField,
  ViewField,
} from '#platform/http';
import { tidy, type Weekday, WEEKDAYS } from '#schedule';

const DATES = { max: 40, maxItems: 5000 };
const MAX_ICS_LENGTH = 1_000_000;

export class CalendarName {
  @NameField({ required: true })
  name!: string;
}

/** What is given by hand adds to what `country` and `ics` say, and overrules it. */
export class CalendarInput {
  @TextListField({
    max: 20,
    maxItems: 7,
    separator: /\s*[,，、 ]\s*/,
    description: "`mon` to `sun`. By default the country's working week, or Monday to Friday.",
  })
  workdays?: string[];

  @TextListField({ ...DATES, example: ['2027-12-24'] })
  holidays?: string[];

  @TextListField({ ...DATES, description: 'Days that are worked although they would be off.' })
  extraWorkdays?: string[];

  @TextField({ max: 100, description: 'An ISO code such as `DE`, for its public holidays.' })
  country?: string;

  @TextField({ max: 100, description: 'A state of the country, such as `BY`.' })
  region?: string;

  @TextField({ max: MAX_ICS_LENGTH, description: 'The text of an iCalendar file of holidays.' })
  ics?: string;

  @Field(
    { description: 'Years whose holidays are complete, besides those that tminus can tell.' },
    {
      schema: { type: 'array', items: { type: 'integer' } },
      coerce: (value) => [value].flat().map((year) => Number(tidy(String(year)))),
      fault: (value) =>
        (value as number[]).every((year) => /^(19|2[01])\d\d$/.test(String(year)))
          ? undefined
          : { code: 'notAYear', message: 'must be years, such as 2027' },
    },
  )
  knownYears?: number[];
}

export class CalendarView {
  @ViewField('text')
  name!: string;

  @ViewField(CalendarInput, 'As it was given. A list of calendars leaves out `ics`.')
  source!: CalendarInput;

  @ViewField({ enum: WEEKDAYS, isArray: true })
  workdays!: Weekday[];

  @ViewField({ type: String, format: 'date', isArray: true }, 'From all of its sources.')
  holidays!: string[];

  @ViewField({ type: String, format: 'date', isArray: true })
  extraWorkdays!: string[];

  @ViewField(
    { type: 'integer', isArray: true, nullable: true },
    'Due times in other years are provisional. Null if it has no holidays at all.',
  )
  knownYears!: number[] | null;

  @VersionField()
  version!: number;

  @ViewField('time')
  updatedAt!: string;
}
