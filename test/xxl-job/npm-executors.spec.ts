import { resolve } from 'node:path';
import { eventually, Program, useTminus } from '../support';
import { baseOf, dueIn, TOKEN, XXL_SETTINGS, XxlClient } from './support';

const tminus = useTminus({ env: XXL_SETTINGS });
const xxl = new XxlClient(tminus);
const programs: Program[] = [];
beforeAll(() => xxl.logIn());
afterAll(() => Promise.all(programs.map((program) => program.stop('SIGKILL'))));

it.each(['xxl-job', '@dalongrong/xxl-job-executor'])(
  'the executor %s registers, runs jobs, reports back and leaves',
  async (name) => {
    const appname = `npm-${programs.length}`;
    const executor = new Program(
      process.execPath,
      [resolve('test/xxl-job/npm-executor.cjs'), name],
      {
        cwd: tminus.folder,
        env: {
          XXL_JOB_EXECUTOR_KEY: appname,
          XXL_JOB_SCHEDULE_CENTER_URL: baseOf(tminus),
          XXL_JOB_ACCESS_TOKEN: TOKEN,
          XXL_JOB_JOB_LOG_PATH: 'job-logs',
        },
      },
    );
    programs.push(executor);
    const jobGroup = await eventually(async () => {
      const { data } = await xxl.send('jobgroup/pageList', { appname });
      expect(data).toMatchObject([
        { registryList: [expect.stringMatching(/^http:\/\/127.0.0.1:\d+\/job$/)] },
      ]);
      return data[0].id;
    });

    const start = async (text: string, fields = {}) => {
      const executorParam = JSON.stringify({ text });
      const id = await xxl.add({
        jobGroup,
        ...dueIn(1),
        executorHandler: 'echo',
        executorParam,
        ...fields,
      });
      await xxl.call('jobinfo/start', { id });
      return id;
    };
    const [good, bad, slow, unknown] = await Promise.all([
      start('你好', { executorRouteStrategy: 'FAILOVER' }),
      start('fail', { executorRouteStrategy: 'BUSYOVER' }),
      start('hang', { executorTimeout: 1 }),
      start('', { executorHandler: 'unknown' }),
    ]);

    const [log] = await xxl.logsMatching(good, [{ handleCode: 200, handleMsg: '"你好"' }]);
    await xxl.logsMatching(bad, [{ handleCode: 500, handleMsg: 'Asked to fail' }]);
    await xxl.logsMatching(slow, [
      { handleCode: 500, handleMsg: expect.stringMatching(/timeout/i) },
    ]);
    await xxl.logsMatching(unknown, [
      { triggerCode: 500, triggerMsg: expect.stringMatching(/no matched/i) },
    ]);
    await eventually(async () => {
      const { logContent } = await xxl.call('joblog/logDetailCat', {
        logId: log.id,
        fromLineNum: 1,
      });
      expect(logContent).toContain('Heard 你好');
    });

    await executor.stop();
    expect((await tminus.api.get('/executors')).items).toEqual([]);
  },
);
