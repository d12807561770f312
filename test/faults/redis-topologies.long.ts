import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, freePort, TestRedis, useCluster } from '../support';
import { useTraffic } from './support/traffic';

const servers: TestRedis[] = [];
afterAll(() => Promise.all(servers.map((server) => server.kill())));

async function startRedis(...options: string[]) {
  const server = new TestRedis(await freePort());
  servers.push(server);
  await server.start(...options);
  return server;
}

describe('a three-node Redis Cluster', () => {
  // With the sweep off, every run shows that the cluster delivered its wake-up.
  const cluster = useCluster({ env: { TMINUS_SWEEP_INTERVAL: '0s' } });
  const startTraffic = useTraffic(cluster);

  it('carries the timers', async () => {
    const nodes = [];
    for (const name of ['a', 'b', 'c']) {
      const config = ['--cluster-config-file', join(cluster.folder, `${name}.conf`)];
      nodes.push(
        await startRedis(
          '--cluster-enabled',
          'yes',
          '--cluster-port',
          `${await freePort()}`,
          ...config,
        ),
      );
    }
    const addresses = nodes.map(({ port }) => `127.0.0.1:${port}`);
    nodes[0].command('--cluster', 'create', ...addresses, '--cluster-yes');
    await eventually(() =>
      nodes.every((node) => node.command('CLUSTER', 'INFO').includes('state:ok')),
    );
    const env = { REDIS_URL: `redis+cluster://${addresses.join()}` };
    await Promise.all([cluster.admin(env), cluster.worker(env), cluster.worker(env)]);

    const traffic = startTraffic();
    await traffic.flows();

    const { faults, latestMs } = await traffic.verdict('Redis Cluster');
    expect(faults).toEqual([]);
    expect(latestMs).toBeLessThan(2000);
  });
});

describe('Redis behind three Sentinels', () => {
  const cluster = useCluster();
  const startTraffic = useTraffic(cluster);

  it('fails over', async () => {
    const master = await startRedis('--dir', cluster.folder, '--repl-diskless-sync-delay', '0');
    const replica = await startRedis(
      '--dir',
      cluster.folder,
      '--replicaof',
      '127.0.0.1',
      `${master.port}`,
    );
    const sentinels = [];
    for (const name of ['a', 'b', 'c']) {
      const config = join(cluster.folder, `${name}.conf`);
      const lines = [
        `monitor main 127.0.0.1 ${master.port} 2`,
        'down-after-milliseconds main 1000',
        'failover-timeout main 5000',
      ];
      writeFileSync(config, lines.map((line) => `sentinel ${line}\n`).join(''));
      const sentinel = new TestRedis(await freePort());
      servers.push(sentinel);
      await sentinel.startSentinel(config);
      sentinels.push(sentinel);
    }
    const env = {
      REDIS_URL: `redis+sentinel://${sentinels.map(({ port }) => `127.0.0.1:${port}`).join()}/main`,
    };
    await Promise.all([cluster.admin(env), cluster.worker(env), cluster.worker(env)]);
    const traffic = startTraffic();
    await traffic.flows();

    await master.kill();
    await eventually(() => replica.command('ROLE').startsWith('master'), 60_000);
    await eventually(() => replica.command('CLIENT', 'LIST').match(/flags=b /g)?.length === 2);
    const job = await cluster.api.post('/jobs', { handler: 'work', schedule: { delay: '2m' } });
    await eventually(async () => (await cluster.api.get(`/runs/${job.runId}`)).timerRegistered);
    await traffic.flows();

    const { faults, latestMs } = await traffic.verdict('Sentinel fail-over');
    expect(faults).toEqual([]);
    expect(latestMs).toBeLessThan(2000);
  });
});
