/** How a calendar becomes the values of its form, and how those become a request. */
import type { Calendar, CalendarSource } from '#sdk/client';
import { datesIn } from '../ui/name-lists';
import { unlessBlank } from '../ui/use-fields';

type TextName = 'name' | 'country' | 'region' | 'holidays' | 'extraWorkdays' | 'knownYears';
type CalendarValues = Record<TextName, string> &
  Record<'ics' | 'fileName', string | undefined> & { workdays: string[] };

/** `storedFile` stands for the name of the calendar's file, which is not kept. */
export function valuesOf(calendar: Calendar | undefined, storedFile: string): CalendarValues {
  const source = calendar?.source ?? {};
  return {
    name: calendar?.name ?? '',
    // The source has them as they were typed, in any spelling.
    workdays: source.workdays && calendar ? calendar.workdays : [],
    country: source.country ?? '',
    region: source.region ?? '',
    holidays: source.holidays?.join('\n') ?? '',
    extraWorkdays: source.extraWorkdays?.join('\n') ?? '',
    knownYears: source.knownYears?.join(', ') ?? '',
    ics: source.ics,
    fileName: source.ics && storedFile,
  };
}

/** An input method may give full-width digits and marks. */
function yearsIn(text: string): number[] | undefined {
  return text
    .normalize('NFKC')
    .match(/[^\s,;、]+/g)
    ?.map(Number);
}

export function sourceOf(values: CalendarValues): CalendarSource {
  return {
    workdays: values.workdays.length > 0 ? values.workdays : undefined,
    country: unlessBlank(values.country),
    region: unlessBlank(values.region),
    holidays: datesIn(values.holidays),
    extraWorkdays: datesIn(values.extraWorkdays),
    knownYears: yearsIn(values.knownYears),
    ics: values.ics,
  };
}
