import { Webhook } from 'standardwebhooks';
import { TminusClient } from '#sdk/client';
import { Api, API_KEY, eventually, sleep, useCluster, useHttpReceiver } from './support';

const DAY = 86_400_000;

// The admin and the worker are apart, so each has a matcher of its own to keep up to date.
const cluster = useCluster({ env: { TMINUS_HTTP_ALLOW: '127.0.0.1' } });
const receiver = useHttpReceiver();
const WORDS = ['casino', '赌博'];
let articles: TminusClient['articles'];

beforeAll(async () => {
  await Promise.all([cluster.host('admin'), cluster.host('worker')]);
  ({ articles } = new TminusClient({ url: cluster.api.url, apiKey: API_KEY }));
});
beforeEach(() => articles.setSensitiveWords(WORDS));

const draft = (key, fields = {}) => ({
  title: 'News',
  content: 'All is well.',
  publishAt: Date.now() + DAY,
  webhookUrl: receiver.url(`/${key}`),
  ...fields,
});
const submit = (key, fields = {}) => articles.put(key, draft(key, fields));
const isListed = async (key) => (await articles.list()).items.some((item) => item.key === key);

/** Waits until the article's job has done its work, and gives the article. */
async function afterItsJob({ key, jobId }) {
  await cluster.api.runIn('succeeded', (await cluster.api.get(`/jobs/${jobId}`)).runId);
  return articles.get(key);
}

/** Every announcement that has been made, in order, once all have arrived. */
async function announced(key) {
  const { items } = await cluster.api.get(
    `/jobs?handler=httpJobHandler&search=${receiver.url(`/${key}`)}`,
  );
  const requests = await receiver.waitFor(`/${key}`, items.length);
  const bodies = requests.map(({ body }) => JSON.parse(body));
  return bodies
    .sort((a, b) => a.data.version - b.data.version)
    .map(({ type }) => type.replace('article.', ''));
}

describe('at the publish time', () => {
  it('an approved article appears, and a rejected one does not', async () => {
    const publishAt = Date.now() + 1500;
    const good = await submit('good', { publishAt, content: 'Occasional casinos' });
    const bad = await submit('bad', { publishAt, title: 'ＣＡＳＩＮＯ', content: '网上赌博网站' });
    expect(good).toMatchObject({ state: 'approved', publishedAt: null });
    expect(bad).toMatchObject({
      state: 'rejected',
      reason: 'It contains sensitive words: "casino", "赌博"',
    });

    await eventually(() => isListed('good'));
    expect(Date.now()).toBeGreaterThanOrEqual(publishAt);

    expect(await afterItsJob(bad)).toMatchObject({ state: 'rejected', publishedAt: null });
    expect(await isListed('bad')).toBe(false);
    expect([await announced('good'), await announced('bad')]).toEqual([
      ['approved', 'published'],
      ['rejected'],
    ]);
  });

  it("an automatic approval is checked against that day's list, and a person's is not", async () => {
    await afterItsJob(await submit('warm-up', { publishAt: Date.now() }));
    const content = 'Buy a lottery ticket';
    await submit('automatic', { content });
    await submit('personal', { content });
    await articles.approve('personal');
    await articles.setSensitiveWords(['Lottery']);

    const automatic = await submit('automatic', { content, publishAt: Date.now() });
    const personal = await submit('personal', { content, publishAt: Date.now() });

    expect(automatic.state).toBe('approved');
    expect(await afterItsJob(automatic)).toMatchObject({
      state: 'rejected',
      reason: expect.stringContaining('Lottery'),
    });
    expect(await afterItsJob(personal)).toMatchObject({
      state: 'published',
      reviewer: expect.any(String),
    });
  });

  it('it is published once, however often its job runs and its request is repeated', async () => {
    const article = draft('once', { publishAt: Date.now() });
    const { jobId } = await articles.put('once', article);
    const runs = await Promise.all(
      [1, 2, 3, 4].map(() => cluster.api.post(`/jobs/${jobId}/trigger`)),
    );
    for (const { id } of runs) await cluster.api.runIn('succeeded', id);

    const published = await afterItsJob({ key: 'once', jobId });
    expect(await articles.put('once', article)).toEqual(published);
    expect(await announced('once')).toEqual(['approved', 'published']);
  });

  it('and not before it, even if its job is triggered', async () => {
    const { jobId } = await submit('early');
    const run = await cluster.api.post(`/jobs/${jobId}/trigger`);
    expect(await cluster.api.runIn('succeeded', run.id)).toMatchObject({
      result: { state: 'approved' },
    });
    expect(await isListed('early')).toBe(false);
  });
});

describe('a person', () => {
  it('publishes a rejected article at once by approving it after its time', async () => {
    await afterItsJob(
      await submit('overruled', { content: 'A casino closes', publishAt: Date.now() }),
    );

    expect(await articles.approve('overruled', { reason: 'It is news' })).toMatchObject({
      state: 'published',
      reason: 'It is news',
    });
    expect(await announced('overruled')).toEqual(['rejected', 'published']);
  });

  it('publishes an article whether the approval comes just before its job or just after', async () => {
    const publishAt = Date.now() + 1500;
    const keys = Array.from({ length: 8 }, (_, index) => `close-${index}`);
    for (const key of keys) await submit(key, { content: 'casino', publishAt });

    await Promise.all(
      keys.map(async (key, index) => {
        await sleep(Math.max(0, publishAt - Date.now() + (index - 5) * 5));
        expect(await afterItsJob(await articles.approve(key))).toMatchObject({
          state: 'published',
        });
      }),
    );
  });

  it('keeps an article from appearing by rejecting it, whatever edit follows', async () => {
    await submit('vetoed');
    await articles.reject('vetoed', { reason: 'Too short' });
    const publishAt = Date.now();

    const moved = await submit('vetoed', { publishAt });
    expect(await afterItsJob(moved)).toMatchObject({ state: 'rejected', reason: 'Too short' });

    expect(await submit('vetoed', { publishAt, content: 'All is very well.' })).toMatchObject({
      state: 'rejected',
      reason: 'Too short',
    });
    expect(await articles.approve('vetoed')).toMatchObject({ state: 'published' });
  });

  it('takes an article down, puts it back and deletes it, and each change is announced with a signature', async () => {
    const { publishedAt, jobId } = await afterItsJob(
      await submit('life', { publishAt: Date.now() }),
    );

    await articles.takeDown('life');
    await articles.takeDown('life');
    expect(await isListed('life')).toBe(false);
    expect(await articles.putBack('life')).toMatchObject({ state: 'published', publishedAt });
    await articles.remove('life');

    expect(await announced('life')).toEqual([
      'approved',
      'published',
      'takenDown',
      'putBack',
      'deleted',
    ]);
    expect((await cluster.api.send('GET', `/jobs/${jobId}`)).status).toBe(404);
    const webhook = new Webhook((await cluster.api.get('/webhook-secret')).secret);
    for (const { body, headers } of receiver.requestsTo('/life')) {
      expect(webhook.verify(body, headers)).toMatchObject({
        data: { key: 'life', group: 'default' },
      });
    }
  });
});

describe('editing', () => {
  it('the time moves the job', async () => {
    const { jobId } = await submit('moved');
    await submit('moved', { publishAt: '2099-07-16 09:00', timeZone: 'Asia/Shanghai' });

    expect(await cluster.api.runsOf({ id: jobId })).toMatchObject([
      { state: 'cancelled' },
      { state: 'pending', dueAt: '2099-07-16T01:00:00.000Z' },
    ]);
    expect((await cluster.api.send('DELETE', `/jobs/${jobId}`)).status).toBe(409);
  });

  it('a published article keeps it up only while its text passes and its time has come', async () => {
    const publishAt = Date.now();
    await afterItsJob(await submit('edited', { publishAt }));
    await articles.approve('edited');

    const states = [];
    for (const fields of [
      { content: 'Mended' },
      { content: '赌博' },
      {},
      { publishAt: publishAt + DAY },
    ]) {
      states.push((await submit('edited', { publishAt, ...fields })).state);
    }

    expect(states).toEqual(['published', 'rejected', 'published', 'approved']);
    expect((await announced('edited')).slice(3)).toEqual([
      'updated',
      'rejected',
      'putBack',
      'approved',
    ]);
  });

  it('from several callers at once leaves one article with one pending run', async () => {
    const answers = await Promise.all(
      [1, 2, 3, 4, 5].map((days) => submit('raced', { publishAt: Date.now() + days * DAY })),
    );
    const { jobId, publishAt } = await articles.get('raced');

    expect(new Set(answers.map(({ version }) => version)).size).toBe(5);
    const { items } = await cluster.api.get('/jobs?handler=publishArticleHandler&search=raced');
    expect(items).toMatchObject([{ id: jobId, nextRunAt: publishAt }]);
  });
});

describe('requests', () => {
  it.each([
    ['title', { title: ' ' }],
    ['content', { content: 'x'.repeat(200_001) }],
    ['publishAt', { publishAt: '2099-02-30T09:00Z' }],
    ['publishAt', { publishAt: '2099-07-16 09:00' }],
    ['publishAt', { publishAt: '2020-07-16T09:00Z' }],
    ['timeZone', { timeZone: 'CST' }],
    ['webhookUrl', { webhookUrl: 'example.com/hook' }],
  ])('are refused for a bad %s, and nothing is stored (%#)', async (field, fields) => {
    const { status, body } = await cluster.api.send(
      'PUT',
      '/articles/refused',
      draft('refused', fields),
    );
    expect([status, body.field]).toEqual([400, field]);
    expect((await cluster.api.send('GET', '/articles/refused')).status).toBe(404);
    expect((await cluster.api.get('/jobs?search=refused')).items).toEqual([]);
  });

  it("never show the credentials in a webhook's URL", async () => {
    const { webhookUrl } = await submit('secret', {
      webhookUrl: receiver.url('/secret?token=hunter2'),
    });
    expect(webhookUrl).toContain('/secret?token=');
    expect(webhookUrl).not.toContain('hunter2');
  });

  it('keep one of the words that match alike', async () => {
    await articles.setSensitiveWords([' Casino ', 'ＣＡＳＩＮＯ', '\u200b', '赌博']);
    expect((await articles.sensitiveWords()).words).toEqual(['Casino', '赌博']);
  });

  it("reach only the articles of the caller's groups", async () => {
    await submit('ours', { group: 'ours' });
    await submit('theirs', { group: 'theirs' });
    const { key } = await cluster.api.post('/api-keys', {
      name: 'ours',
      role: 'admin',
      groups: ['ours'],
    });
    const api = new Api(cluster.api.url, key);

    const statuses = await Promise.all([
      api.send('GET', '/articles/ours?group=ours'),
      api.send('GET', '/articles/theirs?group=theirs'),
      api.send('POST', '/articles/theirs/approve?group=theirs'),
      api.send('PUT', '/articles/theirs?group=theirs', draft('theirs')),
      api.send('PUT', '/sensitive-words', { words: [] }),
    ]);

    expect(statuses.map(({ status }) => status)).toEqual([200, 404, 404, 403, 403]);
    expect((await api.get('/articles?state=approved')).items).toMatchObject([{ key: 'ours' }]);
  });
});

it('keeps the hidden part of a webhookUrl that is sent back as it was read', async () => {
  const { webhookUrl } = await submit('masked', {
    webhookUrl: receiver.url('/masked?token=s3cret'),
  });
  expect(webhookUrl).toBe(receiver.url('/masked?token=********'));
  await submit('masked', { webhookUrl, title: 'Edited' });

  const requests = await receiver.waitFor('/masked', 2);
  expect(requests.map(({ url }) => url.search)).toEqual(['?token=s3cret', '?token=s3cret']);
});

it('refuses an edit of a version that has since been changed or removed', async () => {
  const { version } = await articles.put('guarded', draft('guarded'));
  const edit = (title, ifVersion) =>
    articles.put('guarded', draft('guarded', { title }), { ifVersion });
  const theirs = await edit('Theirs', version);

  await expect(edit('Mine', version)).rejects.toMatchObject({ status: 412 });
  expect(await articles.remove('guarded')).toMatchObject({ title: 'Theirs' });
  await expect(edit('Mine', theirs.version)).rejects.toMatchObject({ status: 412 });
});

it('takes sensitive words that are typed as one text', async () => {
  const { words } = await cluster.api.put('/sensitive-words', { words: '赌博，色情\ncasino, bet' });

  expect(words).toEqual(['赌博', '色情', 'casino', 'bet']);
});
