import type { Run } from '#sdk/client';
import { usePreferences } from '../preferences/preferences';
import { translations } from '../preferences/translations';

type Waiting = NonNullable<Run['waiting']>;

/** The API stores reasons as English sentences. One that is not listed here is shown as it is. */
const CHINESE_REASONS = new Map([
  ['The job was moved', '任务时间已调整'],
  ['The job was stopped', '任务已停止'],
  ['The job was removed', '任务已删除'],
  ['It expired before it could run', '尚未运行就已过期'],
  ['It was not claimed within 60 s of its time', '到期 60 秒内没有被领取'],
  ['An earlier run of its job was still running', '该任务的上一次运行尚未结束'],
  ['A newer occurrence came due while it waited', '等待期间已到下一次触发时间'],
  ['The next occurrence replaced it', '已被下一次触发取代'],
  ['Its handler no longer declares a schedule', '处理器已不再声明调度'],
  ['The article was deleted', '文章已删除'],
  ['The event was cancelled', '事件已取消'],
  ['The feed was removed', '订阅已删除'],
  ['The series has no occurrence left', '此系列已没有后续场次'],
  ['It waits for the end of its quiet hours', '正在等待免打扰时段结束'],
  [
    'Its quiet hours last until the start that it was to come before',
    '免打扰时段持续到开始时间之后',
  ],
  [
    "It was overdue when it was set, and an earlier occurrence's reminder is sent instead",
    '设置时已过期，改为发送更早场次的提醒',
  ],
  [
    'It was overdue when it was set, and its quiet hours last until the event begins',
    '设置时已过期，且免打扰时段持续到事件开始',
  ],
  ['It was dealt with before the event took its present form', '在事件变为当前形式之前已处理'],
  [
    'It was sent before the occurrence moved, and is too late to be sent again',
    '改期前已发送，现已来不及再次发送',
  ],
  ['It was due before its event had it', '加入事件之前就已到期'],
  ['The job was given new work', '任务已换为新的内容'],
  ['The reminder was dropped', '提醒已被移除'],
  ['The event had already begun when this reminder was set', '设置提醒时事件已经开始'],
  [
    'It was overdue when it was set, and a later reminder takes its place',
    '设置时已过期，由之后的提醒代替',
  ],
]);

export function useReason(): (reason: string) => string {
  if (usePreferences().language === 'en') return (reason) => reason;
  return (reason) =>
    CHINESE_REASONS.get(reason) ?? reason.replace(/^(?:Cancelled|Killed) by (.*)/, '由 $1 取消');
}

const useWaitingTexts = translations<Record<Waiting['code'], (handler: string) => string>>({
  en: {
    paused: () => 'It is paused, and waits for somebody to resume it',
    noWorker: (handler) => `No live worker or executor serves ${handler}`,
    silentWorker: (handler) => `The workers that serve ${handler} have stopped answering`,
    backOff: () => 'An attempt failed, and it waits to try again',
    serialKey: () => 'It waits for an earlier run with the same serial key',
    overlap: () => 'Another run of its job is still running',
    limit: (handler) => `It waits for its turn under the limits of ${handler}`,
    channel: () => 'It waits for a connection or its turn on its channel',
    busy: () => 'It is due, and waits for a worker to have a free slot',
  },
  zh: {
    paused: () => '已暂停，等待恢复',
    noWorker: (handler) => `没有在线的工作节点或执行器处理 ${handler}`,
    silentWorker: (handler) => `处理 ${handler} 的工作节点已无心跳`,
    backOff: () => '上次尝试失败，正在等待重试',
    serialKey: () => '正在等待串行键相同的更早运行',
    overlap: () => '该任务的另一次运行尚未结束',
    limit: (handler) => `受 ${handler} 的限流约束，正在排队`,
    channel: () => '受通知渠道的连接数或速率限制，正在排队',
    busy: () => '已到期，正在等待工作节点空闲',
  },
});

export function useWaitingText(): (waiting: Waiting, handler: string) => string {
  const texts = useWaitingTexts();
  return ({ code }, handler) => texts[code](handler);
}
