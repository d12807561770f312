import { createPostgresBackend, Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { connectionConfig, type Database } from '#database';
import type { WakeUp } from './wake-up';

const QUEUE = 'wake-ups';
const WORKER_OPTIONS = {
  concurrency: 50,
  removeOnComplete: { count: 0 },
  removeOnFail: { count: 0 },
};

export type WakeUpProducer = Pick<
  Queue<WakeUp>,
  'addBulk' | 'getJobState' | 'waitUntilReady' | 'close'
>;
export type WakeUpConsumer = Pick<Worker<WakeUp>, 'close'>;
export type Processor = (job: { data: WakeUp }) => Promise<void>;

/** Where BullMQ keeps its delayed jobs. */
export interface Backend {
  readonly name: 'redis' | 'postgres';
  readonly producer: WakeUpProducer;
  /** False while a command would only wait for the connection to come back. */
  isConnected(): boolean;
  consume(processor: Processor): WakeUpConsumer;
  disconnect(): void;
}

export function redisBackend(
  url: string,
  database: Database,
  onError: (error: Error) => void,
): Backend {
  // The id keeps installations that share a Redis apart; the braces keep a cluster's keys together.
  const prefix = `{tminus-${database.installationId.slice(0, 8)}}`;
  const connections: Redis[] = [];
  const connect = (): Redis => {
    const connection = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => 500 });
    connections.push(connection.on('error', onError));
    return connection;
  };
  const connection = connect();

  return {
    name: 'redis',
    producer: new Queue<WakeUp>(QUEUE, { connection, prefix }).on('error', onError),
    isConnected: () => connection.status === 'ready',
    consume: (processor) =>
      new Worker(QUEUE, processor, { ...WORKER_OPTIONS, connection: connect(), prefix }).on(
        'error',
        onError,
      ),
    disconnect: () => connections.forEach((each) => each.disconnect()),
  };
}

export function postgresBackend(database: Database, onError: (error: Error) => void): Backend {
  const connection = {
    ...connectionConfig(database.url),
    schema: 'tminus_timers',
    migrate: true,
    max: 3,
    // Wake-ups can be made again from the runs, so they need not wait for the disk.
    options: '-c synchronous_commit=off',
  };

  return {
    name: 'postgres',
    producer: new Queue(QUEUE, { connection }, createPostgresBackend).on('error', onError),
    isConnected: () => true,
    consume: (processor) =>
      new Worker(QUEUE, processor, { ...WORKER_OPTIONS, connection }, createPostgresBackend).on(
        'error',
        onError,
      ),
    disconnect: () => undefined,
  };
}
