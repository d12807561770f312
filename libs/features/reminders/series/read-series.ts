import { InputError, isoTime } from '#platform/http';
import { inField, isWholeDay, midnightOf, type TimeZone } from '#schedule';
import type { EventInput, ExceptionInput } from '../event-input.dto';
import { localText, readSeriesTime, readSeriesWallTime, wallText } from './local-time';
import { Series, type SeriesException, type SeriesTimes } from './series';

type SeriesInput = Pick<EventInput, 'startTime' | 'rrule' | 'extraOccurrences' | 'exceptions'>;

export function isSeries({ rrule, extraOccurrences }: SeriesInput): boolean {
  return Boolean(rrule?.trim() || extraOccurrences?.length);
}

/**
 * With `adapts`, the exceptions were made for an earlier form of the series. Each goes to the
 * occurrence of its day, or is dropped if there is none.
 */
export function readSeriesTimes(input: SeriesInput, zone: TimeZone, adapts = false): SeriesTimes {
  const times = {
    start: wallText(inField('startTime', () => readSeriesWallTime(String(input.startTime), zone))),
    rrule: input.rrule?.trim() || null,
    extraOccurrences: (input.extraOccurrences ?? []).map((text, index) =>
      readLocalText(`extraOccurrences[${index}]`, text, zone),
    ),
    exceptions: [],
  };
  const series = new Series(times, zone);
  if (series.nextOriginal(-1) === undefined)
    throw new InputError('rrule', { code: 'noFutureTime', message: 'never matches' });

  const exceptions = new Map<number, SeriesException>();
  for (const [index, exception] of (input.exceptions ?? []).entries()) {
    const path = `exceptions[${index}]`;
    const text = String(exception.occurrence);
    const time = inField(`${path}.occurrence`, () => readSeriesTime(text, zone));
    const isExact = !isWholeDay(text) && series.isOriginal(time);
    const original = isExact ? time : (adapts || isWholeDay(text)) && series.onlyOneOfDay(time);
    if (original && !exceptions.has(original)) {
      exceptions.set(original, readException(exception, original, zone, path));
    } else if (!adapts) {
      const fault = original ? 'has an exception already' : whyNoOccurrence(series, text, time);
      throw new InputError(`${path}.occurrence`, {
        code: 'notAnOccurrence',
        text,
        message: `"${text}" ${fault}`,
      });
    }
  }
  const inOrder = [...exceptions].sort(([one], [other]) => one - other);
  return { ...times, exceptions: inOrder.map(([, exception]) => exception) };
}

/** The same times as instants, which is how the API shows them. */
export function asInstants(
  { extraOccurrences, exceptions }: SeriesTimes,
  zone: TimeZone,
): Pick<SeriesTimes, 'extraOccurrences' | 'exceptions'> {
  const instantOf = (text: string): string => isoTime(readSeriesTime(text, zone));
  return {
    extraOccurrences: extraOccurrences.map(instantOf),
    exceptions: exceptions.map((exception) => ({
      ...exception,
      occurrence: instantOf(exception.occurrence),
      startTime: exception.startTime && instantOf(exception.startTime),
    })),
  };
}

function readException(
  { startTime, title, cancelled = false }: ExceptionInput,
  original: number,
  zone: TimeZone,
  path: string,
): SeriesException {
  return {
    occurrence: localText(original, zone),
    startTime: startTime ? readLocalText(`${path}.startTime`, String(startTime), zone) : null,
    title: title?.trim() || null,
    cancelled,
  };
}

function readLocalText(field: string, text: string, zone: TimeZone): string {
  return inField(field, () => localText(readSeriesTime(text, zone), zone));
}

function whyNoOccurrence(series: Series, text: string, time: number): string {
  const { zone } = series;
  const next = series.nextOriginal(zone.firstInstantAt(midnightOf(zone.wallTimeAt(time))) - 1);
  const fault = isWholeDay(text) ? 'the date of exactly one' : 'the original start of an';
  const hint =
    next === undefined
      ? 'the series ends before that day'
      : `the first from that day on is ${localText(next, zone)} in ${zone.name}`;
  return `is not ${fault} occurrence; ${hint}`;
}
