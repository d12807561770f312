import { Badge, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Executor, Worker } from '#sdk/client';
import { api } from '../api/client';
import { translations } from '../preferences/translations';
import { When } from '../time/time';
import { type Column, LoadedTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { Named } from '../ui/named';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { useWords } from '../ui/words';
import { useWorkers } from './use-workers';

const useTexts = translations({
  en: {
    title: 'Workers and executors',
    workers: 'Live workers',
    handlers: 'Handlers',
    load: 'Running',
    slots: (slots: number) => `${slots} slots for each handler`,
    silent: 'Not answering',
    since: 'Alive since',
    noWorkers: 'No worker is alive',
    noWorkersHint: 'Runs wait until one is. Start it with: tminus worker --handlers FILE',
    executors: 'xxl-job executors',
    address: 'Address',
    source: 'Source',
    sources: { registered: 'Registered itself', manual: 'Entered by an admin' },
    lastSeen: 'Last heard from',
    noExecutors: 'No executor is registered',
  },
  zh: {
    title: '工作节点与执行器',
    workers: '在线工作节点',
    handlers: '处理器',
    load: '运行中',
    slots: (slots) => `每个处理器 ${slots} 个并发`,
    silent: '无心跳',
    since: '上线时间',
    noWorkers: '没有在线的工作节点',
    noWorkersHint: '运行会一直等到有节点上线。启动命令：tminus worker --handlers FILE',
    executors: 'xxl-job 执行器',
    address: '地址',
    source: '来源',
    sources: { registered: '自动注册', manual: '手动录入' },
    lastSeen: '最近心跳',
    noExecutors: '没有已注册的执行器',
  },
});

function Workers(): ReactNode {
  const t = useTexts();
  const words = useWords();
  const columns: Column<Worker>[] = [
    {
      title: words.name,
      cell: ({ name, isSilent }) => (
        <Group gap="xs">
          <Named name={name} />
          {isSilent && <Badge color="orange">{t.silent}</Badge>}
        </Group>
      ),
    },
    {
      title: t.handlers,
      cell: ({ handlers, load }) => (
        <Group gap={4}>
          {handlers.map((handler) => (
            <Badge
              key={handler}
              color="gray"
              fw={500}
              rightSection={load.find((each) => each.handler === handler)?.running}
            >
              {handler}
            </Badge>
          ))}
        </Group>
      ),
    },
    {
      title: t.load,
      tight: true,
      cell: ({ running, concurrency }) => (
        <Named isPlain name={String(running)} note={t.slots(concurrency)} />
      ),
    },
    { title: t.lastSeen, tight: true, cell: ({ lastSeenAt }) => <When value={lastSeenAt} /> },
    { title: t.since, tight: true, cell: ({ startedAt }) => <When value={startedAt} /> },
  ];
  return (
    <Section flush title={t.workers}>
      <LoadedTable
        query={useWorkers()}
        columns={columns}
        keyOf={({ name }) => name}
        empty={<Empty title={t.noWorkers} hint={t.noWorkersHint} />}
      />
    </Section>
  );
}

function Executors(): ReactNode {
  const t = useTexts();
  const words = useWords();
  const query = useQuery({
    queryKey: ['executors'],
    queryFn: ({ signal }) => api.groups.executors({ signal }),
  });
  const columns: Column<Executor>[] = [
    { title: t.address, cell: ({ address }) => <Named name={address} /> },
    { title: words.group, cell: ({ group }) => group },
    { title: t.source, cell: ({ source }) => t.sources[source] },
    { title: t.lastSeen, tight: true, cell: ({ lastSeenAt }) => <When value={lastSeenAt} /> },
  ];
  return (
    <Section flush title={t.executors}>
      <LoadedTable
        query={query}
        columns={columns}
        keyOf={({ group, address }) => `${group} ${address}`}
        empty={<Empty title={t.noExecutors} />}
      />
    </Section>
  );
}

export function WorkersPage(): ReactNode {
  return (
    <Page title={useTexts().title}>
      <Workers />
      <Executors />
    </Page>
  );
}
