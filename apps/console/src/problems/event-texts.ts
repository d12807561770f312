import { asSentence, type Wordings } from './wording';

export const EVENT_TEXTS = {
  repeatedReminder: {
    en: 'Another reminder goes to the same recipient at the same time. Change or remove one of them.',
    zh: '另一条提醒的收件人和时间与此相同，请修改或删除其中一条。',
  },
  reminderSpansSeries: {
    en: ({ max }) =>
      `This spans more than ${max} occurrences. Shorten it, or repeat the event less often.`,
    zh: ({ max }) => `此提醒跨越了 ${max} 次以上的重复。请缩短时间差，或降低重复频率。`,
  },
  notAnOccurrence: {
    en: ({ text }) =>
      `${text} was moved or cancelled on its own, but the series has no such occurrence. Restore it first.`,
    zh: ({ text }) => `${text} 这一次曾被单独改期或取消，但系列中没有对应的一次。请先恢复它。`,
  },
  seriesRequired: {
    en: 'Some occurrences were moved or cancelled, so the event must repeat. Restore them first.',
    zh: '有几次曾被单独改期或取消，因此事件必须重复。请先恢复它们。',
  },
  attendeesAndRecipient: {
    en: 'A reminder for every attendee takes no recipient of its own.',
    zh: '发给每位参会者的提醒不能再指定收件人。',
  },
  calendarNotFetched: {
    en: asSentence,
    zh: ({ fault }) => `无法从该地址获取日历（${fault}）。请检查地址是否正确，以及日历是否已共享。`,
  },
  notICalendar: {
    en: 'This is not an iCalendar (.ics) file. Export or share the calendar as one; its web page will not do.',
    zh: '这不是 iCalendar（.ics）文件。请以该格式导出或共享日历，日历的网页不能使用。',
  },
  calendarCutOff: {
    en: 'The end of the file is missing. Export the calendar again.',
    zh: '文件不完整，缺少结尾。请重新导出日历。',
  },
  unreadableCalendar: {
    en: ({ reason }) => `The calendar could not be read: ${reason}`,
    zh: ({ reason }) => `无法读取该日历，请确认它是完整的 iCalendar 文件（${reason}）。`,
  },
  unknownCountry: {
    en: asSentence,
    zh: ({ text }) => `没有“${text}”的节假日数据，请填写 CN 这样的国家代码。`,
  },
  unknownRegion: {
    en: asSentence,
    zh: ({ text, known }) => `该国家没有地区“${text}”。可用的地区：${known}。`,
  },
  countryRequired: { en: 'Enter the country too.', zh: '请同时填写国家。' },
  holidayAndWorkday: {
    en: ({ date }) => `${date} is a holiday too. Remove it from one of the lists.`,
    zh: ({ date }) => `${date} 同时也是节假日，请从其中一个列表中删除。`,
  },
  notAYear: { en: 'Enter years, such as 2027, 2028.', zh: '请填写年份，例如 2027, 2028。' },
  wrongEncoding: {
    en: ({ encoding }) =>
      `The file is not text in ${encoding}. Choose its encoding, or save it as "CSV UTF-8".`,
    zh: ({ encoding }) =>
      `文件不是 ${encoding} 编码的文本。请选择正确的编码，或另存为“CSV UTF-8”。`,
  },
  headingsMissing: {
    en: 'The file must be JSON, or a CSV with the columns key and startTime.',
    zh: '文件必须是 JSON，或包含 key 和 startTime 两列的 CSV。',
  },
  repeatedColumn: {
    en: ({ column }) => `The file has two columns for ${column}. Keep one.`,
    zh: ({ column }) => `文件中有两列都是 ${column}，请只保留一列。`,
  },
  brokenCsv: {
    en: ({ row }) => `The file cannot be read from row ${row} on. Check its quotation marks.`,
    zh: ({ row }) => `从第 ${row} 行起无法读取，请检查引号是否配对。`,
  },
  extraCells: {
    en: 'This row has more cells than there are headings. Put quotes around a text with a comma.',
    zh: '此行的单元格多于表头。含逗号的文本请加上引号。',
  },
  roundedNumber: { en: asSentence, zh: '这个数字已被表格软件四舍五入，请把该列设为文本格式。' },
  repeatedKey: {
    en: ({ row }) => `Row ${row} has the same key, but differs.`,
    zh: ({ row }) => `第 ${row} 行的业务键与此相同，但内容不同。`,
  },
  notQuietHours: {
    en: asSentence,
    zh: ({ text }) => `“${text}”不是有效的时段，请写成 22:00-08:00。`,
  },
} satisfies Partial<Wordings>;
