import { eventually, sleep, useTminus } from '../support';
import { dueIn, JOB, useExecutors, XXL_SETTINGS, XxlClient } from './support';

const tminus = useTminus({ env: XXL_SETTINGS });
const newGroup = useExecutors(tminus);
const xxl = new XxlClient(tminus);
beforeAll(() => xxl.logIn());

describe('the one-shot recipe', () => {
  async function removeStopped(jobGroup: number) {
    for (const { id } of await xxl.jobs({ jobGroup, triggerStatus: 0 })) {
      await xxl.call('jobinfo/remove', { id });
    }
  }

  it('fires each job once, however its start and the clean-up fall', async () => {
    const { jobGroup, executor } = await newGroup();
    executor.hold();
    const ids = [];
    for (const seconds of [0, 1, 4]) {
      ids.push(await xxl.add({ jobGroup, ...dueIn(seconds), executorParam: `会议 ${seconds}` }));
    }
    await removeStopped(jobGroup);
    await sleep(1100);
    for (const id of ids) await xxl.call('jobinfo/start', { id });

    await eventually(async () => {
      await removeStopped(jobGroup);
      return executor.runs.length === 3;
    });
    await removeStopped(jobGroup);
    expect(await xxl.jobs({ jobGroup, triggerStatus: 1 })).toHaveLength(3);

    for (const run of executor.runs) await executor.report(run);
    expect((await xxl.send('jobinfo/start', { id: ids[0] })).code).toBe(500);
    await removeStopped(jobGroup);
    expect(await xxl.jobs({ jobGroup })).toEqual([]);
    expect(executor.runs.map((run) => run.executorParams).sort()).toEqual([
      '会议 0',
      '会议 1',
      '会议 4',
    ]);
  });

  it("runs on tminus's own workers in the default group, and shows the run as a log", async () => {
    const id = await xxl.add({
      jobGroup: 1,
      ...dueIn(0),
      executorParam: 'a <b>',
      triggerStatus: 1,
    });
    const [log] = await xxl.logsMatching(id, [{ triggerCode: 200, handleCode: 200 }]);

    const read = (fromLineNum) => xxl.call('joblog/logDetailCat', { logId: log.id, fromLineNum });
    expect(await read(1)).toMatchObject({ logContent: 'a &lt;b&gt;\n', toLineNum: 1, end: false });
    expect(await read(2)).toMatchObject({ logContent: '', end: true });
  });

  it('stores a time that was past already, but does not start it', async () => {
    const id = await xxl.add({ jobGroup: 1, ...dueIn(-3600) });
    expect((await xxl.send('jobinfo/start', { id })).msg).toMatch(/no future time/);
    expect(await xxl.jobs({ triggerStatus: 0 })).toContainEqual(expect.objectContaining({ id }));
  });

  it('skips and records what a recurring job missed, and still runs a late one-shot', async () => {
    const { jobGroup, group, executor } = await newGroup();
    await executor.register('registryRemove');
    const hourly = { scheduleType: 'FIX_RATE', scheduleConf: 3600 };
    const recurring = await xxl.add({ jobGroup, ...hourly, triggerStatus: 1 });
    const oneShot = await xxl.add({ jobGroup, ...dueIn(0), triggerStatus: 1 });
    await tminus.sql(
      `WITH aged AS (
         UPDATE tminus.jobs SET due_at = due_at - $2::interval, plan_at = plan_at - $2::interval,
           scheduled_at = scheduled_at - $2::interval
         WHERE group_id = (SELECT id FROM tminus.groups WHERE name = $1) RETURNING id
       )
       UPDATE tminus.runs SET due_at = due_at - $2::interval, available_at = available_at - $2::interval,
         expires_at = expires_at - $2::interval
       WHERE job_id IN (SELECT id FROM aged)`,
      [group, '150 minutes'],
    );

    await xxl.logsMatching(recurring, [
      { triggerCode: 500, triggerMsg: expect.stringMatching(/^Missed 2/) },
    ]);
    await executor.register();
    await xxl.logsMatching(oneShot, [{ handleCode: 200 }]);
    expect(executor.runs.map(({ jobId }) => jobId)).toEqual([oneShot]);
  });

  it('leaves nothing behind once the cleaner has purged the job', async () => {
    const id = await xxl.add({ jobGroup: 1, ...dueIn(0), triggerStatus: 1 });
    await xxl.logsMatching(id, [{ handleCode: 200 }]);
    const run = await tminus.api.post('/jobs/key:clearJobHandler/trigger', {
      payload: { olderThan: '0s' },
    });
    await tminus.api.runIn('succeeded', run.id);
    expect(await tminus.sql('SELECT FROM tminus.xxl_jobs WHERE number = $1', [id])).toEqual([]);
  });
});

describe('jobs', () => {
  it('are listed as they were given, and replaced in full by an update', async () => {
    const { jobGroup } = await newGroup();
    const child = await xxl.add({ jobGroup });
    const given = {
      ...JOB,
      jobGroup,
      jobDesc: '100%_Report',
      scheduleType: 'CRON',
      scheduleConf: '00 56 15 16 07 ? 2099',
      executorParam: '{"id": 1810000000000000123}\r\n',
      executorRouteStrategy: 'CONSISTENT_HASH',
      executorBlockStrategy: 'COVER_EARLY',
      misfireStrategy: 'FIRE_ONCE_NOW',
      executorTimeout: 30,
      executorFailRetryCount: 2,
      alarmEmail: 'ops@example.com',
      childJobId: String(child),
    };
    const id = await xxl.add({ ...given, unknown: 'ignored' });
    await xxl.call('jobinfo/start', { id });
    expect(await xxl.jobs({ jobDesc: '%_report' })).toMatchObject([
      {
        ...given,
        id,
        triggerStatus: 1,
        triggerNextTime: Date.parse('2099-07-16T07:56:00Z'),
        addTime: expect.stringMatching(/\.\d{3}\+00:00$/),
      },
    ]);

    expect((await xxl.send('jobinfo/update', { ...given, id, ...dueIn(-60) })).code).toBe(500);
    const cycle = await xxl.send('jobinfo/update', { ...JOB, jobGroup, id: child, childJobId: id });
    expect(cycle.msg).toMatch(/^childJobId: would form a cycle/);

    const daily = { scheduleType: 'FIX_RATE', scheduleConf: '86400' };
    await xxl.call('jobinfo/update', { ...JOB, ...daily, id, jobGroup, executorTimeout: '' });
    expect(await xxl.job(id)).toMatchObject({
      ...daily,
      triggerStatus: 1,
      executorTimeout: 0,
      alarmEmail: null,
      childJobId: null,
    });
    await xxl.call('jobinfo/stop', { id });
    expect(await xxl.job(id)).toMatchObject({ triggerStatus: 0, triggerNextTime: 0 });
  });

  it.each([
    [{ jobGroup: 9999 }, 'jobGroup: there is no group 9999'],
    [{ jobGroup: '2147483648' }, 'jobGroup: must be a whole number'],
    [{ jobDesc: ' ' }, 'jobDesc: must not be blank'],
    [{ author: undefined }, 'author: is required'],
    [{ scheduleType: 'FIX_DELAY' }, 'scheduleType: must be one of'],
    [{ scheduleType: 'CRON', scheduleConf: '0 0 0 * * 1' }, 'is not a Quartz cron'],
    [{ scheduleType: 'CRON', scheduleConf: '0 99 0 * * ?' }, 'scheduleConf: in the minute field'],
    [{ scheduleType: 'FIX_RATE', scheduleConf: '0' }, 'scheduleConf: must be a whole number'],
    [{ executorHandler: '' }, 'executorHandler: is required'],
    [{ executorParam: '会'.repeat(100_000) }, 'executorParam: has 300002 bytes'],
    [{ executorParam: 'a\0b' }, 'executorParam: must not contain U+0000'],
    [{ executorTimeout: 'soon' }, 'executorTimeout: must be a whole number'],
    [{ childJobId: '9999' }, 'childJobId: there is no job 9999'],
    [{ glueType: 'GLUE_SHELL' }, 'glueType: only executors run glue'],
    [{ ...dueIn(-60), triggerStatus: 1 }, 'no future time'],
  ])('are refused with the cause, and not stored (case %#)', async (fields, cause) => {
    const answer = await xxl.send('jobinfo/add', {
      ...JOB,
      jobGroup: 1,
      author: 'refused',
      ...fields,
    });
    expect(answer).toMatchObject({ code: 500, msg: expect.stringContaining(cause) });
    expect(await xxl.jobs({ author: 'refused' })).toEqual([]);
  });

  it.each([
    { cron: '0 0 9 1 1 ?', timeZone: 'Europe/Berlin', notBefore: '2037-01-01' },
    { cron: '0 9 1 1 *' },
    { rrule: 'FREQ=DAILY', startTime: '2037-03-02 09:00' },
  ])('keep what a form cannot say through an update: %o', async (schedule) => {
    const id = await xxl.add({ jobGroup: 1, ...dueIn(9000), triggerStatus: 1 });
    const path = `/jobs/${(await tminus.api.get(`/xxl-jobs/${id}`)).jobId}`;
    const child = await tminus.api.post('/jobs', { handler: 'ok', schedule: { manual: true } });
    const { nextRunAt } = await tminus.api.patch(path, { schedule, children: [child.id] });
    const { scheduleType, scheduleConf } = await xxl.job(id);
    const form = { ...JOB, id, jobGroup: 1, scheduleType, scheduleConf, jobDesc: 'Renamed' };
    await xxl.call('jobinfo/update', form);

    expect(await tminus.api.get(path)).toMatchObject({
      description: 'Renamed',
      schedule,
      nextRunAt,
      children: [child.id],
    });
    await tminus.api.delete(path);
    await tminus.api.delete(`/jobs/${child.id}`);
  });

  it('have their next times given in local time', async () => {
    const next = (scheduleConf) =>
      xxl.call('jobinfo/nextTriggerTime', { scheduleType: 'CRON', scheduleConf });
    expect(await next('0 0 9 1 1,7 ? 2099')).toEqual([
      '2099-01-01 09:00:00',
      '2099-07-01 09:00:00',
    ]);
    expect(await next('0 0 9 1 1 ? 2001')).toEqual([]);
  });

  it('of the native API are not listed', async () => {
    await tminus.api.post('/jobs', { handler: 'native', start: false });
    expect(await xxl.jobs({ executorHandler: 'native' })).toEqual([]);
  });
});

describe('groups', () => {
  it('are saved under a chosen number, changed and removed', async () => {
    const group = { id: 42, appname: 'orders', title: '订单', addressType: 1 };
    await xxl.call('jobgroup/save', {
      ...group,
      addressList: 'http://127.0.0.1:1/, http://127.0.0.1:2/',
    });
    await xxl.call('jobgroup/save', { appname: 'orders', title: 'Another' });
    expect(await xxl.call('jobgroup/loadById', { id: 42 })).toMatchObject({
      ...group,
      registryList: ['http://127.0.0.1:1/', 'http://127.0.0.1:2/'],
    });
    expect((await xxl.send('jobgroup/pageList', { appname: 'ORDER' })).recordsTotal).toBe(2);

    await xxl.call('jobgroup/update', { ...group, addressType: 0 });
    expect(await xxl.call('jobgroup/loadById', { id: 42 })).toMatchObject({
      addressType: 0,
      addressList: null,
    });

    const id = await xxl.add({ jobGroup: 42 });
    expect((await xxl.send('jobgroup/remove', { id: 42 })).msg).toMatch(/still has jobs/);
    await xxl.call('jobinfo/remove', { id });
    await xxl.call('jobgroup/remove', { id: 42 });
    expect((await xxl.send('jobgroup/loadById', { id: 42 })).code).toBe(500);
  });
});

describe('logs', () => {
  it('are filtered, relayed and cleared', async () => {
    const { jobGroup, executor } = await newGroup();
    executor.hold();
    const jobId = await xxl.add({ jobGroup, executorParam: 'stored' });
    for (const executorParam of ['good', 'bad', undefined]) {
      await xxl.call('jobinfo/trigger', { id: jobId, executorParam });
    }
    const open = await executor.run(3);
    await executor.report(executor.runs[0]);
    await executor.report(executor.runs[1], 500);
    await xxl.logsMatching(jobId, [{}, {}, { triggerCode: 200 }]);

    const params = async (filter) =>
      (await xxl.logs(jobId, filter)).map((log) => log.executorParam);
    expect(await Promise.all([1, 2, 3].map((logStatus) => params({ logStatus })))).toEqual([
      ['good'],
      ['bad'],
      [''],
    ]);
    expect(await params({ filterTime: '2001-01-01 00:00:00 - 2001-01-02 00:00:00' })).toEqual([]);
    expect(await params({ filterTime: '2001-01-01 00:00:00 - 2099-01-01 00:00:00' })).toHaveLength(
      3,
    );

    executor.on.log = () => ({ code: 200, data: { toLineNum: 2, logContent: '<i>\n' } });
    const text = await xxl.call('joblog/logDetailCat', { logId: open.logId, fromLineNum: 3 });
    expect(text).toEqual({ fromLineNum: 3, toLineNum: 2, logContent: '&lt;i&gt;\n', end: false });
    expect(executor.received('log')).toEqual([
      { logId: open.logId, logDateTim: open.logDateTime, fromLineNum: 3 },
    ]);

    for (const type of [1, 5]) await xxl.call('joblog/clearLog', { jobGroup, jobId, type });
    expect(await params({})).toHaveLength(3);
    await xxl.call('joblog/clearLog', { jobGroup, jobId, type: 9 });
    expect(await params({})).toEqual(['']);
  });
});
