import { Logger } from '@nestjs/common';
import type { Handler } from '#engine';
import type { JobInput } from '#features/jobs';
import { StartupError } from '#platform/runtime';
import { type CallOptions, type TminusClient, TminusError } from '#sdk/client';
import { HttpWorker, type TminusWorker } from '#sdk/worker';
import { assertEnded, declaredJobOf, declaredKeyOf } from './declared-job';
import type { TminusOptions } from './options';

/** Runs the app's handlers over the claim API. */
export async function startApiWorker(
  handlers: Handler[],
  options: TminusOptions,
): Promise<TminusWorker> {
  const timeZone = options.timeZone || process.env.TMINUS_TIME_ZONE?.trim();
  const declared = handlers.map((handler) => [handler, declaredJobOf(handler)] as const);
  const logger = new Logger('TminusWorker');
  const worker = new HttpWorker(handlers, { ...options, logger });
  return worker.start(async (client, call) => {
    for (const [handler, job] of declared) {
      if (job) await store(client, handler, inZone(job, timeZone), call);
      else await removeDeclared(client, handler, call);
    }
    logger.log(`This app serves ${handlers.map(({ name }) => name).join(', ')}`);
  });
}

function inZone(job: JobInput, timeZone: string | undefined): JobInput {
  if (!timeZone || job.schedule?.timeZone !== undefined) return job;
  return { ...job, schedule: { ...job.schedule, timeZone } };
}

function hasStatus(error: unknown, ...statuses: number[]): error is TminusError {
  return error instanceof TminusError && statuses.includes(error.status);
}

async function store(
  client: TminusClient,
  handler: Handler,
  job: JobInput,
  call: CallOptions,
): Promise<void> {
  await client.jobs.create(job, call).catch((error: unknown) => {
    if (hasStatus(error, 400)) {
      assertEnded(handler, job, error, error.code);
      return removeDeclared(client, handler, call);
    }
    if (!hasStatus(error, 403)) throw error;
    throw new StartupError(
      `The handler "${handler.name}" declares a schedule, so its key needs the role service or admin, and the group default: ${error.detail}`,
    );
  });
}

/** A key that may only claim has never stored one. */
async function removeDeclared(
  { jobs }: TminusClient,
  handler: Handler,
  call: CallOptions,
): Promise<void> {
  try {
    await jobs.remove(await jobs.get({ key: declaredKeyOf(handler) }, call), call);
  } catch (error) {
    if (!hasStatus(error, 400, 403, 404)) throw error;
  }
}
