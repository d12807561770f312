import { Cluster, Redis, type RedisOptions } from 'ioredis';
import type { RedisAddress } from '#settings';

const retryStrategy = (): number => 500;

/**
 * A connection for BullMQ that never stops reconnecting. One that has owed an answer for
 * `silenceMs` is taken for dead, which is the only way to notice a half-open socket.
 */
export function connectRedis(address: RedisAddress, silenceMs: number): Redis | Cluster {
  const options = { maxRetriesPerRequest: null, socketTimeout: silenceMs } satisfies RedisOptions;
  if (address.kind === 'single') return new Redis(address.url, { ...options, retryStrategy });

  const { nodes, username, password } = address;
  const tls = address.tls ? {} : undefined;
  const redisOptions = { ...options, username, password, tls };
  if (address.kind === 'cluster') {
    return new Cluster(nodes, { redisOptions, clusterRetryStrategy: retryStrategy });
  }
  return new Redis({
    ...redisOptions,
    retryStrategy,
    sentinels: nodes,
    name: address.master,
    sentinelUsername: username,
    sentinelPassword: password,
    sentinelTLS: tls,
    enableTLSForSentinelMode: address.tls,
    sentinelRetryStrategy: retryStrategy,
    failoverDetector: true,
  });
}
