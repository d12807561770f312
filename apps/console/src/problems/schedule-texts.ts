import { asSentence, type Wordings } from './wording';

const CRON_PARTS_ZH: Record<string, string> = {
  second: '秒',
  minute: '分',
  hour: '时',
  'day of month': '日',
  month: '月',
  'day of week': '星期',
  year: '年',
};

export const SCHEDULE_TEXTS = {
  notATime: {
    en: ({ text }) => `"${text}" is not a time. Write it like 2027-07-16 15:56.`,
    zh: ({ text }) => `“${text}”不是有效的时间，请写成 2027-07-16 15:56 这样的格式。`,
  },
  timeOfDayMissing: {
    en: ({ text }) => `Add a time of day, as in ${text} 09:00.`,
    zh: ({ text }) => `请加上时刻，例如 ${text} 09:00。`,
  },
  ambiguousDate: {
    en: ({ text }) =>
      `In "${text}" the day or the month may come first. Write the year first, as in 2027-07-16.`,
    zh: ({ text }) => `无法判断“${text}”是日在前还是月在前，请把年份写在前面，例如 2027-07-16。`,
  },
  timeSpan: {
    en: ({ text }) => `"${text}" looks like a span of time. Enter only its start.`,
    zh: ({ text }) => `“${text}”像是一个时间段，请只填写开始时间。`,
  },
  noSuchTime: {
    en: ({ text }) => `"${text}" does not exist. Check the date and the time.`,
    zh: ({ text }) => `“${text}”不存在，请检查日期和时间。`,
  },
  wrongWeekday: {
    en: ({ text }) => `The weekday in "${text}" does not match its date.`,
    zh: ({ text }) => `“${text}”中的星期与日期不符。`,
  },
  clockChange: {
    en: ({ text, zone, choices }) =>
      `Clocks change in ${zone} at "${text}", so it is skipped or comes twice. Enter ${choices.join(' or ')}.`,
    zh: ({ text, zone, choices }) =>
      `${zone} 在“${text}”切换夏令时，该时间不存在或会出现两次。请输入 ${choices.join(' 或 ')}。`,
  },
  yearOutOfRange: {
    en: ({ max }) => `The time must be in the years 1970 to ${max}.`,
    zh: ({ max }) => `时间必须在 1970 年到 ${max} 年之间。`,
  },
  tooFarPast: {
    en: 'This would be due more than 24 hours ago. Choose a later time.',
    zh: '触发时间已过去超过 24 小时，请选择更晚的时间。',
  },
  notATimeOfDay: {
    en: asSentence,
    zh: ({ text }) => `“${text}”不是有效的时刻，请写成 17:00 这样的格式。`,
  },
  notADate: {
    en: asSentence,
    zh: ({ text }) => `“${text}”不是有效的日期，请写成 2027-07-16 这样的格式。`,
  },
  notAZone: {
    en: ({ text }) => `"${text}" does not name one time zone. Choose one such as Asia/Shanghai.`,
    zh: ({ text }) => `“${text}”不是明确的时区，请选择 Asia/Shanghai 这样的时区。`,
  },
  zoneRequired: { en: 'Choose a time zone.', zh: '请选择时区。' },
  twoZones: {
    en: ({ zone }) =>
      `This names the zone ${zone}. Choose the same time zone, or leave it out here.`,
    zh: ({ zone }) => `这里指定了时区 ${zone}。请选择相同的时区，或在此处去掉时区。`,
  },
  notADuration: {
    en: ({ text }) => `"${text}" is not a duration. Write it like 15m, 1h30m or 2d.`,
    zh: ({ text }) => `“${text}”不是有效的时长，请写成 15分钟、1h30m 或 2天 这样的格式。`,
  },
  unitMissing: {
    en: asSentence,
    zh: ({ text }) => `“${text}”缺少单位，请写成 ${text}秒、${text}分钟 或 ${text}小时。`,
  },
  ambiguousDuration: {
    en: asSentence,
    zh: ({ text }) => `“${text}”的单位不明确，请写明小时、分钟或月，例如 1小时30分钟。`,
  },
  negativeDuration: { en: asSentence, zh: ({ text }) => `时长“${text}”不能是负数。` },
  durationTooShort: {
    en: ({ min }) => `This must be at least ${min}.`,
    zh: ({ min }) => `不能短于 ${min}。`,
  },
  durationTooLong: {
    en: ({ max }) => `This must be at most ${max}.`,
    zh: ({ max }) => `不能长于 ${max}。`,
  },
  partOfAMonth: { en: 'Use whole months, or days.', zh: '月数必须是整数，也可以改用天数。' },
  businessDayCount: {
    en: ({ max }) => `Use a whole number of business days, up to ${max}.`,
    zh: ({ max }) => `工作日数必须是整数，且不超过 ${max}。`,
  },
  businessDaysNotAllowed: {
    en: 'Business days cannot be used here. Use days or hours.',
    zh: '此处不能使用工作日，请改用天或小时。',
  },
  calendarRequired: {
    en: 'Choose a calendar, so that working days are known.',
    zh: '请先选择日历，以确定哪些天是工作日。',
  },
  unknownCalendar: {
    en: ({ name }) => `There is no calendar "${name}".`,
    zh: ({ name }) => `日历“${name}”不存在。`,
  },
  dayOffRuleRequired: {
    en: 'Choose whether a day off moves this to the next or the previous working day.',
    zh: '请选择遇到休息日时顺延到下一个工作日，还是提前到上一个工作日。',
  },
  debounceMovesForward: {
    en: 'With a calendar, choose that a day off moves this to the next working day.',
    zh: '选择日历时，遇到休息日只能顺延到下一个工作日。',
  },
  quietAllDay: {
    en: 'Quiet hours must leave a part of the day free.',
    zh: '免打扰时段不能覆盖全天。',
  },
  endBeforeStart: { en: 'The end is before the start.', zh: '结束时间早于开始时间。' },
  recurrenceRequired: {
    en: 'This is only for a schedule that fires more than once.',
    zh: '此项只适用于重复触发的调度。',
  },
  tooFarAhead: {
    en: 'Too much would have to be worked out for that time. Choose an earlier one, or filter by group or handler.',
    zh: '该时间需要推算的内容过多。请选择更早的时间，或按分组、处理器筛选。',
  },
  noFutureTime: {
    en: 'This has no time in the future, so it would never run.',
    zh: '没有未来的触发时间，因此永远不会运行。',
  },
  notACron: {
    en: 'A cron needs 5, 6 or 7 fields, as in 0 9 * * MON-FRI.',
    zh: 'Cron 表达式应有 5、6 或 7 段，例如 0 9 * * MON-FRI。',
  },
  eventBridgeCron: {
    en: asSentence,
    zh: '这像是 EventBridge 的 Cron。请写成从分钟到年份共 6 段的 cron(...)，或把 ? 移到第 4 或第 6 段。',
  },
  cronDays: { en: asSentence, zh: '“日”和“星期”两段中，应有且只有一段写 ?。' },
  cronField: {
    en: asSentence,
    zh: ({ part, text }) => `Cron 表达式的“${CRON_PARTS_ZH[part] ?? part}”段不能写成“${text}”。`,
  },
  cronRange: {
    en: asSentence,
    zh: ({ part, text, min, max }) =>
      `Cron 表达式的“${CRON_PARTS_ZH[part] ?? part}”段应在 ${min} 到 ${max} 之间，不能是 ${text}。`,
  },
  badRulePart: {
    en: asSentence,
    zh: ({ part }) =>
      `重复规则中的 ${part} 有误、重复，或与 FREQ 不匹配。示例：FREQ=WEEKLY;BYDAY=MO。`,
  },
  notOneRule: {
    en: 'Enter one rule with a FREQ, such as FREQ=WEEKLY;BYDAY=MO.',
    zh: '请输入一条带 FREQ 的规则，例如 FREQ=WEEKLY;BYDAY=MO。',
  },
  ruleStart: {
    en: 'Give the start once: as the start time, or as DTSTART in the rule.',
    zh: '请填写开始时间，或在规则中写 DTSTART，两者只能选一个。',
  },
} satisfies Partial<Wordings>;
