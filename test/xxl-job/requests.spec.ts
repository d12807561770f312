import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { useCluster, useTminus } from '../support';
import { baseOf, JOB, PASSWORD, useExecutors, XXL_SETTINGS, XxlClient } from './support';

const tminus = useTminus({ env: XXL_SETTINGS });
const newGroup = useExecutors(tminus);
const xxl = new XxlClient(tminus);
beforeAll(() => xxl.logIn());

async function userWith(name: string, role: string, groups?: string[]) {
  await tminus.api.post('/users', { name, password: PASSWORD, role, groups });
  return new XxlClient(tminus).logIn(name);
}

describe('forms', () => {
  const post = async (path: string, body?: string | URLSearchParams, headers = {}) => {
    const init = { method: 'POST', body, headers: { cookie: xxl.cookie, ...headers } };
    return JSON.parse(await (await fetch(`${baseOf(tminus)}/${path}`, init)).text());
  };

  it('may come in the query, URL-encoded, or both', async () => {
    const fields = new URLSearchParams({ ...JOB, executorParam: 'a+b &会' });
    for (const answer of [
      await post(`jobinfo/add?jobGroup=1&${fields}`),
      await post('jobinfo/add?jobGroup=1', fields),
    ]) {
      expect(await xxl.job(Number(answer.content))).toMatchObject({ executorParam: 'a+b &会' });
    }
  });

  it('may come as hutool sends them: in chunks, with the cookie twice', async () => {
    const boundary = '--------------------Hutool_abc';
    const type = `multipart/form-data; boundary=${boundary}`;
    const url = new URL(`${baseOf(tminus)}/jobinfo/add`);
    const headers = [
      'Host',
      url.host,
      'Content-Type',
      type,
      'Cookie',
      xxl.cookie,
      'Cookie',
      xxl.cookie,
    ];
    const sending = request(url, { method: 'POST', headers, agent: false });
    for (const [name, value] of Object.entries({ ...JOB, jobGroup: 1 })) {
      sending.write(
        `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`,
      );
    }
    const [response] = await once(sending.end(`--${boundary}--\r\n`), 'response');

    const { content } = (await json(response)) as { content: string };
    expect(await xxl.job(Number(content))).toMatchObject({ jobDesc: JOB.jobDesc });
  });

  it('may have a cron with L in a list, as from 3.4', async () => {
    const schedule = { scheduleType: 'CRON', scheduleConf: '0 0 9 1,L 2 ? 2150' };
    const id = await xxl.add({ jobGroup: 1, ...schedule, triggerStatus: 1 });

    expect(await xxl.job(id)).toMatchObject({
      ...schedule,
      triggerNextTime: Date.parse('2150-02-01T01:00Z'),
    });
    expect(await xxl.call('jobinfo/nextTriggerTime', schedule)).toEqual([
      '2150-02-01 09:00:00',
      '2150-02-28 09:00:00',
    ]);
  });

  it.each(['multipart/form-data', 'multipart/form-data; boundary=x'])(
    'that are broken as %s are refused',
    async (type) => {
      const answer = await post(
        'jobinfo/add',
        '--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nb',
        { 'content-type': type },
      );
      expect(answer.msg).toMatch(/^body: cannot be read as a form/);
    },
  );
});

describe('responses', () => {
  const newer = new XxlClient(tminus);
  const job = (author: string) => ({ ...JOB, jobGroup: 1, author });
  const filter = (author: string) => ({ jobGroup: 1, triggerStatus: -1, author });
  const [id, msg] = [expect.stringMatching(/^\d+$/), expect.any(String)];
  const DONE = { code: 200, msg: 'Success', success: true };
  const pageOf = (author: string) => ({
    recordsTotal: 1,
    recordsFiltered: 1,
    data: [expect.objectContaining({ author })],
  });

  beforeAll(async () => {
    const login = await newer.request('auth/doLogin', { userName: 'admin', password: PASSWORD });
    expect(await login.json()).toEqual(DONE);
    newer.cookie = login.headers.get('set-cookie').split(';')[0];
    expect(newer.cookie).toMatch(/^xxl_job_login_token=/);
  });

  it('have only the members of 2.x for its clients', async () => {
    const added = await xxl.send('jobinfo/add', job('v2.x'));
    const stopped = await xxl.send('jobinfo/stop', { id: added.content });

    expect(added).toEqual({ code: 200, msg: null, content: id });
    expect(stopped).toEqual({ code: 200, msg: null, content: null });
    expect(await xxl.send('jobinfo/add')).toEqual({ code: 500, msg, content: null });
    expect(await xxl.send('jobinfo/pageList', filter('v2.x'))).toEqual(pageOf('v2.x'));
  });

  it('have only the members of 3.2 for its clients', async () => {
    const added = await newer.send('jobinfo/add', job('v3.2'));
    const page = await newer.send('jobinfo/pageList', { ...filter('v3.2'), start: 0 });
    const refused = await newer.send('jobinfo/add');

    expect(added).toEqual({ ...DONE, content: id });
    expect(page).toEqual(pageOf('v3.2'));
    expect(refused).toEqual({ code: 500, msg, success: false, content: null });
    expect(await newer.send('jobinfo/stop', { id: added.content })).toEqual(DONE);
  });

  it('have only the members of 3.3 for its clients, who may leave out the window', async () => {
    const added = await newer.send('jobinfo/insert', job('v3.3'));
    const page = (window = {}) => newer.send('jobinfo/pageList', { ...filter('v3.3'), ...window });
    const { data } = pageOf('v3.3');

    expect(added).toEqual({ ...DONE, data: id });
    expect(await page()).toEqual({ ...DONE, data: { offset: 0, pagesize: 10, total: 1, data } });
    expect((await page({ offset: 1 })).data).toEqual({
      offset: 1,
      pagesize: 10,
      total: 1,
      data: [],
    });
    expect(await newer.send('jobinfo/delete', { 'ids[]': added.data })).toEqual({
      ...DONE,
      data: null,
    });
    expect((await page({ pagesize: 5 })).data).toMatchObject({ pagesize: 5, total: 0 });
  });

  it('serve both 3.2 and 3.3 where their requests are alike', async () => {
    const group = expect.objectContaining({ id: 1 });
    const loaded = await newer.send('jobgroup/loadById', { id: 1 });

    expect(loaded).toEqual({ ...DONE, content: group, data: group });
  });

  it("list a group's jobs for getJobsByGroup, oldest first", async () => {
    const { number: jobGroup } = await tminus.api.put('/groups/listed', {});
    const ids = [await xxl.add({ jobGroup }), await xxl.add({ jobGroup })];

    expect(await xxl.call('joblog/getJobsByGroup', { jobGroup })).toEqual(
      await Promise.all(ids.map((each) => xxl.job(each))),
    );
    expect(await xxl.call('joblog/getJobsByGroup', { jobGroup: 0 })).toEqual([]);
  });
});

describe('access', () => {
  it('needs a login, and a request from no other origin', async () => {
    const stranger = new XxlClient(tminus);
    const wrong = await stranger.request('login', { userName: 'admin', password: '123456' });
    expect([await wrong.json(), wrong.headers.get('set-cookie')]).toMatchObject([
      { code: 500 },
      null,
    ]);
    const turnedAway = await stranger.request('jobinfo/pageList');
    expect([turnedAway.status, turnedAway.headers.get('location')]).toEqual([
      302,
      '/xxl-job-admin/toLogin',
    ]);

    const headers = { cookie: xxl.cookie, 'sec-fetch-site': 'same-site' };
    const forged = await fetch(`${baseOf(tminus)}/jobinfo/remove?id=99999`, { headers });
    expect(await forged.json()).toMatchObject({ code: 500 });
  });

  it('remembers a login with a cookie that Java sends back, in quotes or not', async () => {
    const java = new XxlClient(tminus);
    const fields = { userName: 'admin', password: PASSWORD, ifRemember: 'on' };
    const cookie = (await java.request('login', fields)).headers.get('set-cookie');
    expect(Date.parse(/Expires=([^;]+)/.exec(cookie)[1])).toBeGreaterThan(Date.now() + 1e12);

    const [name, token] = cookie.split(/[=;]/);
    java.cookie = `$Version="1"; ${name}="${token}";$Path="/";$Domain="127.0.0.1"`;
    expect(await java.call('jobgroup/loadById', { id: 1 })).toMatchObject({ id: 1 });
  });

  it('lets only an admin move a glue job to another group', async () => {
    const [home, away] = [await newGroup(), await newGroup()];
    const operator = await userWith('mover', 'operator');
    const id = await xxl.add({ jobGroup: home.jobGroup, glueType: 'GLUE_SHELL', glueSource: 'ls' });
    await operator.call('jobinfo/update', { ...JOB, id, jobGroup: home.jobGroup });

    const move = { ...JOB, id, jobGroup: away.jobGroup };
    expect((await operator.send('jobinfo/update', move)).msg).toMatch(/^jobGroup: only an admin/);
    expect((await xxl.job(id)).jobGroup).toBe(home.jobGroup);
    await xxl.call('jobinfo/update', move);
    expect((await xxl.job(id)).jobGroup).toBe(away.jobGroup);
  });

  it('follows roles and groups', async () => {
    const [own, other] = [await newGroup(), await newGroup()];
    const operator = await userWith('operator', 'operator', [own.group]);
    const viewer = await userWith('viewer', 'viewer');
    const foreign = await xxl.fire({ jobGroup: other.jobGroup });
    const [foreignLog] = await xxl.logsMatching(foreign, [{ handleCode: 200 }]);
    const glue = await xxl.add({
      jobGroup: own.jobGroup,
      glueType: 'GLUE_SHELL',
      glueSource: 'secret',
    });
    const id = await operator.add({ jobGroup: own.jobGroup });

    const refused: [XxlClient, string, object][] = [
      [viewer, 'jobinfo/trigger', { id }],
      [operator, 'jobinfo/add', { ...JOB, jobGroup: other.jobGroup }],
      [operator, 'jobinfo/add', { ...JOB, jobGroup: own.jobGroup, childJobId: foreign }],
      [operator, 'jobinfo/add', { ...JOB, jobGroup: own.jobGroup, glueType: 'GLUE_SHELL' }],
      [operator, 'jobcode/save', { id: glue, glueSource: 'x', glueRemark: 'mine' }],
      [operator, 'jobinfo/update', { ...JOB, id, jobGroup: other.jobGroup }],
      [operator, 'jobinfo/stop', { id: foreign }],
      [operator, 'jobinfo/remove', { id: foreign }],
      [operator, 'jobinfo/trigger', { id, addressList: other.executor.address }],
      [operator, 'joblog/logDetailCat', { logId: foreignLog.id, fromLineNum: 1 }],
      [operator, 'jobgroup/save', { appname: 'mine', title: 'Mine' }],
    ];
    for (const [user, path, fields] of refused) {
      expect([path, await user.send(path, fields)]).toMatchObject([
        path,
        { code: 500, msg: expect.stringMatching(/access|admin|may not|there is no/) },
      ]);
    }
    expect(await operator.jobs()).toMatchObject([{ id }, { id: glue, glueSource: null }]);
    expect(await operator.logs(foreign)).toEqual([]);
    const { items } = await tminus.api.get('/audit?action=job.create');
    expect(items).toContainEqual(
      expect.objectContaining({ actor: 'operator', detail: { xxlJobId: id } }),
    );
  });
});

describe('without its settings', () => {
  const plain = useCluster();

  it('the API is off, and a token without a zone stops the start', async () => {
    const zoneless = plain.spawn(['admin'], { TMINUS_XXL_ACCESS_TOKEN: 'secret' });
    await plain.host('admin');
    const answer = await fetch(`${baseOf(plain)}/api/registry`, { method: 'POST' });

    expect(answer.status).toBe(404);
    expect(await zoneless.exited).toBe(1);
    expect(zoneless.output).toMatch(/TMINUS_XXL_ACCESS_TOKEN: needs TMINUS_TIME_ZONE/);
  });
});
