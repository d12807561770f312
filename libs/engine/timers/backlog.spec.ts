import { Backlog } from './backlog';

const line = (queue: string) => ({
  queue,
  priority: 0,
  groupId: 1,
  target: '',
  since: 5,
  count: 1,
});

function backlogWith(noted: Record<string, number>) {
  const query = vi.fn(async (_text, [queues]) => queues.map(line));
  const backlog = new Backlog({ firing: { query } }, {});
  for (const [queue, since] of Object.entries(noted)) backlog.note(queue, since);
  const lookAtAll = () => Promise.all(Object.keys(noted).map((queue) => backlog.look(queue)));
  return { backlog, query, lookAtAll };
}

it('looks once at all queues that are new to it, and apart at those that were woken', async () => {
  const { backlog, query, lookAtAll } = backlogWith({ a: 0, b: 5, c: 0, d: 5 });

  await lookAtAll();

  expect(query.mock.calls.map(([, [queues]]) => queues)).toEqual([['a', 'c'], ['b'], ['d']]);
  expect(backlog.linesOf('c').open).toMatchObject([{ queue: 'c', count: 1 }]);
});

it('looks again at every queue of a look that failed', async () => {
  const { backlog, query, lookAtAll } = backlogWith({ a: 0, b: 0 });
  query.mockRejectedValueOnce(new Error('The database is away'));
  await expect(lookAtAll()).rejects.toThrow('away');

  await backlog.look('b');

  expect(backlog.linesOf('b').open).toHaveLength(1);
});
