import { ADMIN_TEXTS } from './admin-texts';
import { DELIVERY_TEXTS } from './delivery-texts';
import { EVENT_TEXTS } from './event-texts';
import { INPUT_TEXTS } from './input-texts';
import { SCHEDULE_TEXTS } from './schedule-texts';
import { asSentence, type Wordings } from './wording';

const OBSTACLES_ZH = {
  open: '该运行尚未结束。',
  ended: '该运行已经结束。',
  succeeded: '该运行已经成功。',
  jobRemoved: '所属任务已被删除。',
  jobStopped: '所属任务已停止。',
  jobMoved: '所属任务此后已被停止或改期，或该运行的数据已被清除。',
  severalOccurrences: '该运行代表多次错过的触发，请改为立即运行任务。',
  anotherRun: '这次触发已有另一条运行。',
};

/** A code that has no words here, in every language, fails the type check. */
export const PROBLEM_TEXTS: Wordings = {
  ...INPUT_TEXTS,
  ...SCHEDULE_TEXTS,
  ...DELIVERY_TEXTS,
  ...EVENT_TEXTS,
  ...ADMIN_TEXTS,
  invalid: { en: asSentence, zh: ({ detail }) => `输入有误：${detail}` },
  unauthorized: {
    en: 'Your login had ended, so nothing was done. Try again.',
    zh: '登录已过期，操作未执行。请重试。',
  },
  forbidden: { en: 'You are not allowed to do this.', zh: '你没有执行此操作的权限。' },
  notFound: { en: asSentence, zh: '内容不存在，可能已被删除。' },
  conflict: {
    en: asSentence,
    zh: ({ obstacle, detail }) =>
      `当前状态不允许此操作：${obstacle ? OBSTACLES_ZH[obstacle] : detail}`,
  },
  tooLarge: {
    en: ({ maxMiB }) => `This is larger than the limit of ${maxMiB} MiB.`,
    zh: ({ maxMiB }) => `内容超过 ${maxMiB} MiB 的上限。`,
  },
  unavailable: { en: asSentence, zh: '服务暂时不可用，请稍后重试。' },
  internal: {
    en: 'Something went wrong in tminus. Its log has the cause.',
    zh: 'tminus 内部出错，原因见其日志。',
  },
  alreadyExists: {
    en: ({ name }) => `"${name}" is already in use.`,
    zh: ({ name }) => `“${name}”已被使用。`,
  },
  changed: {
    en: 'Somebody else changed this after you opened it, so nothing was saved.',
    zh: '你打开之后，其他人修改了此内容，因此本次没有保存。',
  },
  removed: {
    en: 'This was removed after you opened it, so nothing was saved.',
    zh: '你打开之后，此内容已被删除，因此本次没有保存。',
  },
  secretShownOnce: {
    en: ({ name }) =>
      `Your earlier try made the key "${name}", but its answer was lost, and a key is shown only once. Revoke it in the list, and make a new one.`,
    zh: ({ name }) =>
      `上一次提交已创建密钥“${name}”，但响应丢失，而密钥只显示一次。请在列表中吊销它，再重新创建。`,
  },
  keyReused: {
    en: 'Your earlier try was saved, although no answer came. What you changed since is not.',
    zh: '上一次提交虽未收到响应，但已保存；此后的修改尚未保存。',
  },
};
