import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { translations } from '../preferences/translations';

export const STATE_COLOURS = {
  active: 'indigo',
  stopped: 'yellow',
  finished: 'gray',
  pending: 'indigo',
  running: 'cyan',
  succeeded: 'teal',
  failed: 'red',
  cancelled: 'gray',
  missed: 'orange',
  timedOut: 'red',
  handedBack: 'gray',
  lost: 'orange',
};

export type State = keyof typeof STATE_COLOURS;

/** The states of jobs and runs, and the outcomes of attempts. */
export const useStateNames = translations<Record<State, string>>({
  en: {
    active: 'Active',
    stopped: 'Stopped',
    finished: 'Finished',
    pending: 'Pending',
    running: 'Running',
    succeeded: 'Succeeded',
    failed: 'Failed',
    cancelled: 'Cancelled',
    missed: 'Missed',
    timedOut: 'Timed out',
    handedBack: 'Handed back',
    lost: 'Worker lost',
  },
  zh: {
    active: '已启用',
    stopped: '已停止',
    finished: '已结束',
    pending: '待运行',
    running: '运行中',
    succeeded: '成功',
    failed: '失败',
    cancelled: '已取消',
    missed: '已错过',
    timedOut: '超时',
    handedBack: '已交还',
    lost: '节点失联',
  },
});

export function StateBadge({ state }: { state: State }): ReactNode {
  return (
    <Badge color={STATE_COLOURS[state]} miw="max-content">
      {useStateNames()[state]}
    </Badge>
  );
}
