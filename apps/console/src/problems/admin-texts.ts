import { Duration } from 'luxon';
import { asSentence, type Wordings } from './wording';

const THINGS_ZH: Record<string, string> = {
  jobs: '任务',
  'open runs': '未结束的运行',
  events: '事件',
  articles: '文章',
  feeds: '订阅',
};

function waitOf(seconds: number, locale: string): string {
  const wait = seconds < 60 ? { seconds } : { minutes: Math.ceil(seconds / 60) };
  return Duration.fromObject(wait, { locale }).toHuman();
}

export const ADMIN_TEXTS = {
  ownedElsewhere: {
    en: ({ owner }) => `This belongs to ${owner}. Change it there.`,
    zh: ({ owner }) => `此内容属于 ${owner}，请到那里修改。`,
  },
  debounceNeedsKey: {
    en: 'A debounce needs a key, to say which posts belong together.',
    zh: '防抖需要业务键，用来判断哪些提交属于同一批。',
  },
  payloadTooLarge: {
    en: ({ maxKiB }) => `This is larger than the limit of ${maxKiB} KiB.`,
    zh: ({ maxKiB }) => `内容超过 ${maxKiB} KiB 的上限。`,
  },
  jobFinished: {
    en: 'The job has finished. Run it now, or give it a new schedule.',
    zh: '任务已结束。可以立即运行，或为它设置新的调度。',
  },
  handlerSpelling: {
    en: ({ name }) => `The handler is spelled ${name}.`,
    zh: ({ name }) => `处理器的正确写法是 ${name}。`,
  },
  limitRequired: { en: 'Enter at least one limit.', zh: '请至少填写一项限制。' },
  noAccessToGroup: { en: 'Choose one of your own groups.', zh: '请选择你有权限的分组。' },
  groupRequired: { en: 'Choose a group.', zh: '请选择分组。' },
  notAllowedInGroup: {
    en: ({ group, name }) =>
      `The group "${group}" may not use "${name}". An admin can allow it in the group's settings.`,
    zh: ({ group, name }) => `分组“${group}”不能使用“${name}”。管理员可在分组设置中允许。`,
  },
  needsWorkers: {
    en: ({ group }) =>
      `The group "${group}" would run on xxl-job executors, which cannot serve articles or the default group.`,
    zh: ({ group }) =>
      `文章和默认分组只能由 Worker 处理，分组“${group}”不能同时交给 xxl-job 执行器。`,
  },
  notAnExecutorAddress: {
    en: 'Enter addresses such as http://10.0.0.5:9999/, with no query or password, and not link-local.',
    zh: '请填写 http://10.0.0.5:9999/ 这样的地址，不能带查询参数或密码，也不能是链路本地地址。',
  },
  numberInUse: {
    en: ({ group }) => `The group "${group}" has this number.`,
    zh: ({ group }) => `分组“${group}”已使用此编号。`,
  },
  defaultGroupIsFixed: {
    en: 'The default group cannot be renamed or removed.',
    zh: '默认分组不能重命名或删除。',
  },
  groupInUse: {
    en: asSentence,
    zh: ({ things }) => `分组中仍有${THINGS_ZH[things] ?? things}，请先删除或移走。`,
  },
  groupHasMembers: {
    en: asSentence,
    zh: ({ names }) => `仍有用户或密钥属于此分组：${names.join('、')}。请先修改其分组或将其删除。`,
  },
  calendarInUse: {
    en: asSentence,
    zh: ({ kind, name }) => `${THINGS_ZH[`${kind}s`]}“${name}”仍在使用此日历，因此不能删除。`,
  },
  passwordLength: {
    en: ({ min, max }) => `Use from ${min} to ${max} characters.`,
    zh: ({ min, max }) => `密码长度应为 ${min} 到 ${max} 个字符。`,
  },
  wrongPassword: { en: 'This is not your current password.', zh: '当前密码不正确。' },
  passwordLoginOff: {
    en: 'Password login is turned off. Use single sign-on.',
    zh: '密码登录已关闭，请使用单点登录。',
  },
  tooManyLogins: {
    en: ({ seconds }) => `Too many tries. Try again in ${waitOf(seconds, 'en')}.`,
    zh: ({ seconds }) => `尝试次数过多，请在${waitOf(seconds, 'zh-CN')}后重试。`,
  },
  managedByProvider: {
    en: 'This user comes from single sign-on. Change them at the provider.',
    zh: '该用户来自单点登录，请在身份提供方修改。',
  },
  lastAdmin: {
    en: asSentence,
    zh: ({ name }) => `${name} 是最后一位有密码且可管理全部分组的管理员，请先添加另一位。`,
  },
} satisfies Partial<Wordings>;
