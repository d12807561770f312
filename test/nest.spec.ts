import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Injectable, Logger, Module, Scope } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Interval, ScheduleModule, SchedulerRegistry } from '@nestjs/schedule';
import { Database } from '#platform/database';
import { JobHandler, TminusClient, TminusModule } from '#sdk/nest';
import { API_KEY, eventually, sleep, useCluster } from './support';
import { NODE_FLAGS } from './support/node-flags.cjs';

const cluster = useCluster();
beforeAll(() => cluster.host('admin'));

const apps = [];
afterEach(() => Promise.all(apps.splice(0).map((app) => app.close())));

async function startApp(providers, { imports = [], logger = false, ...options } = {}) {
  const { api, databaseUrl } = cluster;
  const useFactory = async () => ({ url: api.url, apiKey: API_KEY, databaseUrl, ...options });

  @Module({ imports: [TminusModule.forRootAsync({ useFactory }), ...imports], providers })
  class AppModule {}

  const app = await NestFactory.createApplicationContext(AppModule, {
    logger,
    abortOnError: false,
  });
  apps.push(app);
  return app;
}

function handlerNamed(name: string, options = {}, work = vi.fn()) {
  @Injectable()
  class Handlers {
    @JobHandler(name, options)
    handle(_payload, run) {
      return work(run);
    }
  }
  return Handlers;
}

const jobsOf = async (handler: string) => (await cluster.api.get(`/jobs?handler=${handler}`)).items;

it("runs a handler with the app's providers, which outlast it at shutdown", async () => {
  const order = [];
  @Injectable()
  class Store {
    onModuleDestroy() {
      order.push('store closed');
    }
  }
  @Injectable()
  class Greeter {
    constructor(private readonly store: Store) {}

    @JobHandler('greet')
    async greet({ name }) {
      order.push('started');
      await sleep(500);
      order.push('finished');
      return { name, hasStore: this.store instanceof Store };
    }
  }
  const app = await startApp([Store, Greeter]);
  const { jobs, runs } = app.get(TminusClient);

  const { runId } = await jobs.create({ handler: 'greet', payload: { name: 'Li' } });
  await eventually(() => order.length > 0);
  await apps.pop().close();

  expect(order).toEqual(['started', 'finished', 'store closed']);
  expect(await runs.get(runId)).toMatchObject({ result: { name: 'Li', hasStore: true } });
});

it('runs each occurrence of a declared cron once, however many instances there are', async () => {
  const dueTimes = [];
  const options = { cron: '* * * * * *', timeZone: 'UTC' };
  const Ticker = handlerNamed('tick', options, (run) => void dueTimes.push(+run.dueAt));
  await Promise.all([1, 2, 3].map(() => startApp([Ticker])));

  await eventually(() => dueTimes.length >= 3);

  expect(new Set(dueTimes).size).toBe(dueTimes.length);
  expect(await jobsOf('tick')).toHaveLength(1);
});

it("follows the cron in the code, and keeps an operator's stop", async () => {
  const deploy = async (options) => {
    await startApp([handlerNamed('report', options)], { timeZone: 'Asia/Shanghai' });
    await apps.pop().close();
    return jobsOf('report');
  };
  const [{ id }] = await deploy({ cron: '0 25 9 * * ?' });
  expect(await deploy({ cron: '0 40 9 * * ?' })).toMatchObject([
    { id, state: 'active', nextRunAt: expect.stringContaining('T01:40:00') },
  ]);

  await cluster.api.post(`/jobs/${id}/stop`);
  const cron = '0 55 9 * * ?';
  expect(await deploy({ cron })).toMatchObject([{ id, state: 'stopped', cron }]);
  expect(await deploy({})).toEqual([]);
});

describe.each([
  ['with the database', {}],
  ['over HTTP', { databaseUrl: undefined }],
])('a declared schedule, %s', (_, options) => {
  const deploy = (schedule) =>
    startApp([handlerNamed('season', { timeZone: 'UTC', ...schedule })], options);

  it.each([
    { cron: '0 9 * * *', until: '2020-01-01' },
    { cron: '0 0 9 * * ? 2020' },
    { rrule: 'FREQ=DAILY;COUNT=2', startTime: '2020-01-01 09:00' },
  ])('lets the app start once %j has ended, and leaves no job', async (schedule) => {
    await cluster.api.post('/jobs', {
      key: '@JobHandler:season',
      handler: 'season',
      schedule: { every: '1d' },
    });

    await deploy(schedule);

    expect(await jobsOf('season')).toEqual([]);
  });

  it.each([
    [{ cron: '0 9 30 2 *' }, /"season" is declared wrongly: .*has no future time/],
    [{ cron: '0 9 * * *', calendar: 'none' }, /"season" is declared wrongly: schedule\.calendar/],
  ])('stops the start if it is %j', async (schedule, message) => {
    await expect(deploy(schedule)).rejects.toThrow(message);
  });
});

it.each([
  ['transient', Scope.TRANSIENT],
  ['request-scoped', Scope.REQUEST],
])('refuses a handler on a %s provider', async (name, scope) => {
  const provider = { provide: 'scoped', useClass: handlerNamed('x'), scope };
  await expect(startApp([provider])).rejects.toThrow(`"x" is on a ${name} provider`);
});

it("leaves the app's logger and schedule module alone", async () => {
  const lines = [];
  const note = (line) => lines.push(line);
  @Injectable()
  class Own {
    @Interval('own', 60_000)
    tick() {}
  }
  const app = await startApp([Own, handlerNamed('quiet')], {
    imports: [ScheduleModule.forRoot()],
    logger: { log: note, warn: note, error: note },
  });
  new Logger('App').log('Still ours');

  expect(lines.slice(-2)).toEqual([expect.stringMatching(/serves quiet$/), 'Still ours']);
  expect(app.get(SchedulerRegistry).getIntervals()).toEqual(['own']);
});

it('lets the process end when the app is closed straight after its start', async () => {
  const options = { url: cluster.api.url, apiKey: API_KEY, databaseUrl: cluster.databaseUrl };
  const args = [...NODE_FLAGS, 'test/support/brief-app.cjs', JSON.stringify(options)];

  const ended = promisify(execFile)(process.execPath, args, { timeout: 60_000 });

  await expect(ended).resolves.toEqual({ stdout: '', stderr: '' });
});

it('closes its connections when a declared job is refused', async () => {
  const close = vi.spyOn(Database.prototype, 'onApplicationShutdown');
  const Handlers = handlerNamed('x', { cron: '0 9 * * *', timeZone: 'UTC', calendar: 'none' });

  await expect(startApp([Handlers])).rejects.toThrow('there is no calendar');

  expect(close).toHaveBeenCalledOnce();
  close.mockRestore();
});

it('needs no database if it is no worker', async () => {
  const options = { databaseUrl: undefined, worker: false };
  const app = await startApp([handlerNamed('elsewhere')], options);
  const job = await app.get(TminusClient).jobs.create({ handler: 'elsewhere' });
  expect(job.waiting).toMatchObject({ code: 'noWorker' });
});

it.each([
  [[{ cron: '0 9 * * *' }], {}, /"x" is declared wrongly: .*needs a time zone/],
  [[{ cron: '0 99 12 * * ?', timeZone: 'UTC' }], {}, /"x" is declared wrongly: schedule\.cron/],
  [[{ overlap: 'skip' }], {}, /overlap: needs a cron, an every or an rrule/],
  [[{ timeout: 'long' }], {}, /"x" is declared wrongly: timeout/],
  [[{}, {}], {}, /Two handlers are named "x"/],
  [[{ schema: {} }], {}, /"x" is declared wrongly: schema/],
])(
  'refuses to start with the handlers %j and the options %j',
  async (declared, options, message) => {
    const providers = declared.map((each) => handlerNamed('x', each));
    await expect(startApp(providers, options)).rejects.toThrow(message);
  },
);
