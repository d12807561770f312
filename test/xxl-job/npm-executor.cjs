// Starts one of the executors from npm on loopback, with the settings that both read from XXL_JOB_*.
const express = require('express');

async function echo(logger, text) {
  logger.info(`Heard ${text}`);
  if (text === 'fail') throw new Error('Asked to fail');
  if (text === 'hang') await new Promise(() => {});
  return text;
}

const starters = {
  'xxl-job'(app, baseUrl) {
    const executor = require('xxl-job').createXxlJobExecutor({
      app,
      baseUrl,
      executorKey: process.env.XXL_JOB_EXECUTOR_KEY,
      scheduleCenterUrl: process.env.XXL_JOB_SCHEDULE_CENTER_URL,
      accessToken: process.env.XXL_JOB_ACCESS_TOKEN,
      logStorage: 'local',
      jobHandlers: new Map([
        ['echo', (logger, _run, params) => echo(logger, JSON.parse(params).text)],
      ]),
    });
    executor.initialization();
    return () => executor.cancel();
  },

  '@dalongrong/xxl-job-executor'(app, appDomain) {
    const Executor = require('@dalongrong/xxl-job-executor');
    const executor = new Executor(new Map([['echo', (logger, { text }) => echo(logger, text)]]));
    executor.applyMiddleware({ app, appType: 'EXPRESS', appDomain, path: '/job' });
    return () => executor.close();
  },
};

const app = express().use(express.json());
const server = app.listen(0, '127.0.0.1', () => {
  const stop = starters[process.argv[2]](app, `http://127.0.0.1:${server.address().port}`);
  process.on('SIGTERM', () => stop().then(() => process.exit()));
});
