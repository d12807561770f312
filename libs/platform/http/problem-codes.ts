/** The codes of refused input by topic, each with its parameters. `Problems` holds them all. */

export interface InputProblems {
  required: object;
  wrongType: { expected: 'text' | 'list' | 'object' | 'boolean' };
  notJson: { reason: string };
  unknownField: { known: string };
  tooLong: { max: number };
  tooMany: { max: number };
  tooDeep: { max: number };
  outOfRange: { min: number; max: number };
  notAChoice: { choices: string };
  badCharacters: { allowed: string };
  unstorable: object;
  surroundingSpace: object;
  notAUrl: object;
  searchTooSlow: object;
  nothingToMatch: object;
}

export interface DeliveryProblems {
  unknownChannel: { name: string };
  notAnEmailAddress: { text: string };
  recipientRequired: object;
  onlyOneAddress: object;
  notAHost: object;
  notASigningSecret: object;
  secretRequired: object;
  addressNotAllowed: object;
  badHeader: object;
  bodyNotAllowed: { method: string };
  badPlaceholder: { placeholder: string };
  emailOnly: object;
  eventRequired: object;
  badAttachment: object;
  unknownLocale: object;
  queuesOff: object;
  colonInQueue: object;
}

export interface EventProblems {
  repeatedReminder: object;
  reminderSpansSeries: { max: number };
  notAnOccurrence: { text: string };
  seriesRequired: object;
  attendeesAndRecipient: object;
  calendarNotFetched: { fault: string };
  notICalendar: object;
  calendarCutOff: object;
  unreadableCalendar: { reason: string };
  unknownCountry: { text: string };
  unknownRegion: { text: string; known: string };
  countryRequired: object;
  holidayAndWorkday: { date: string };
  notAYear: object;
  wrongEncoding: { encoding: string };
  headingsMissing: object;
  repeatedColumn: { column: string };
  brokenCsv: { row: number };
  extraCells: object;
  roundedNumber: object;
  repeatedKey: { row: number };
  notQuietHours: { text: string };
}

export interface AdminProblems {
  ownedElsewhere: { owner: string };
  debounceNeedsKey: object;
  payloadTooLarge: { maxKiB: number };
  jobFinished: object;
  handlerSpelling: { name: string };
  limitRequired: object;
  noAccessToGroup: object;
  groupRequired: object;
  notAllowedInGroup: { group: string; name: string };
  needsWorkers: { group: string };
  notAnExecutorAddress: object;
  numberInUse: { group: string };
  defaultGroupIsFixed: object;
  groupInUse: { things: string };
  groupHasMembers: { names: string[] };
  calendarInUse: { kind: 'job' | 'event' | 'feed'; name: string };
  passwordLength: { min: number; max: number };
  wrongPassword: object;
  passwordLoginOff: object;
  tooManyLogins: { seconds: number };
  managedByProvider: object;
  lastAdmin: { name: string };
}
