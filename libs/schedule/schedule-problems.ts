/** The codes of what can be wrong with a time or a schedule, each with its parameters. */
export interface ScheduleProblems {
  invalid: object;
  notATime: { text: string };
  timeOfDayMissing: { text: string };
  ambiguousDate: { text: string };
  timeSpan: { text: string };
  noSuchTime: { text: string };
  wrongWeekday: { text: string };
  clockChange: { text: string; zone: string; choices: string[] };
  yearOutOfRange: { max: number };
  tooFarPast: object;
  notATimeOfDay: { text: string };
  notADate: { text: string };
  notAZone: { text: string };
  zoneRequired: object;
  twoZones: { zone: string };
  notADuration: { text: string };
  unitMissing: { text: string };
  ambiguousDuration: { text: string };
  negativeDuration: { text: string };
  durationTooShort: { min: string };
  durationTooLong: { max: string };
  partOfAMonth: object;
  businessDayCount: { max: number };
  businessDaysNotAllowed: object;
  calendarRequired: object;
  unknownCalendar: { name: string };
  dayOffRuleRequired: object;
  debounceMovesForward: object;
  quietAllDay: object;
  endBeforeStart: object;
  recurrenceRequired: object;
  tooFarAhead: { max: number };
  noFutureTime: object;
  notACron: object;
  eventBridgeCron: object;
  cronDays: object;
  cronField: { part: string; text: string };
  cronRange: { part: string; text: string; min: number; max: number };
  badRulePart: { part: string };
  notOneRule: object;
  ruleStart: object;
}

/** A code with its parameters, and the same in English. */
export type CauseAmong<Problems> = {
  [Code in keyof Problems]: { code: Code; message: string } & Problems[Code];
}[keyof Problems];

export type ScheduleCause = CauseAmong<ScheduleProblems>;
