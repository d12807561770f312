import { type Wordings } from './wording';

const TYPES_EN = {
  text: 'text',
  list: 'a list',
  object: 'a JSON object',
  boolean: 'true or false',
};
const TYPES_ZH = { text: '文本', list: '列表', object: ' JSON 对象', boolean: ' true 或 false' };

export const INPUT_TEXTS = {
  required: { en: 'Fill this in.', zh: '请填写此项。' },
  wrongType: {
    en: ({ expected }) => `This must be ${TYPES_EN[expected]}.`,
    zh: ({ expected }) => `此项必须是${TYPES_ZH[expected]}。`,
  },
  notJson: {
    en: ({ reason }) => `This is not JSON: ${reason}`,
    zh: ({ reason }) => {
      const position = /at position (\d+)/.exec(reason)?.[1];
      const place = position ? `第 ${Number(position) + 1} 个字符附近的` : '';
      return `不是有效的 JSON。请检查${place}引号、逗号和括号。`;
    },
  },
  unknownField: {
    en: ({ known }) => `There is no such field. The fields are ${known}.`,
    zh: ({ known }) => `没有这个字段。可用的字段有：${known}。`,
  },
  tooLong: {
    en: ({ max }) => `Use at most ${max} characters.`,
    zh: ({ max }) => `最多 ${max} 个字符。`,
  },
  tooMany: {
    en: ({ max }) => `At most ${max} entries are allowed.`,
    zh: ({ max }) => `最多 ${max} 项。`,
  },
  tooDeep: {
    en: ({ max }) => `Nest this at most ${max} levels deep.`,
    zh: ({ max }) => `嵌套不能超过 ${max} 层。`,
  },
  outOfRange: {
    en: ({ min, max }) => `Enter a whole number from ${min} to ${max}.`,
    zh: ({ min, max }) => `请输入 ${min} 到 ${max} 之间的整数。`,
  },
  notAChoice: {
    en: ({ choices }) => `This must be one of ${choices}.`,
    zh: ({ choices }) => `只能是以下之一：${choices}。`,
  },
  badCharacters: {
    en: ({ allowed }) => `Use only letters, digits and ${allowed}`,
    zh: ({ allowed }) => `只能使用文字、数字和 ${allowed}`,
  },
  unstorable: {
    en: 'This has a broken character that cannot be stored. Type it again.',
    zh: '含有无法保存的损坏字符，请重新输入。',
  },
  surroundingSpace: {
    en: 'Remove the space at the start or the end.',
    zh: '请去掉开头或结尾的空格。',
  },
  notAUrl: {
    en: 'Enter a full address, such as https://example.com/path.',
    zh: '请输入完整的地址，例如 https://example.com/path。',
  },
  searchTooSlow: {
    en: 'The search took too long. Narrow it with a filter.',
    zh: '搜索耗时过长，请添加筛选条件缩小范围。',
  },
  nothingToMatch: { en: 'Enter at least one letter or digit.', zh: '请至少输入一个文字或数字。' },
} satisfies Partial<Wordings>;
