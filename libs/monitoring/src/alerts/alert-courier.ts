import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { Database } from '#database';
import { MESSAGE_HANDLER, MESSAGE_OPTIONS, MessageHandler } from '#delivery';
import { Attempt, type Handler } from '#handlers';
import { type AttemptEnd, type ClaimedRun, Leases, RunLogWriter, WorkerDirectory } from '#runs';
import { Routine } from '#runtime';
import { Settings } from '#settings';
import { ALERT_GROUP, ALERT_PRIORITY } from './watch';

const BATCH_SIZE = 10;

/** A claim for more runs than are due would read on through the lane's whole backlog. */
const FIND_DUE = `
  SELECT group_id AS "groupId" FROM tminus.runs
  WHERE state = 'pending' AND lane = $1 AND priority = ${ALERT_PRIORITY}
    AND available_at <= statement_timestamp()
    AND group_id = (SELECT id FROM tminus.groups WHERE name = $2)
  LIMIT ${BATCH_SIZE}`;

/** Sends alerts from the admin while no worker is alive, which is when they matter most. */
@Injectable()
export class AlertCourier {
  private readonly name = `${hostname()}-${process.pid}-alerts`;

  constructor(
    private readonly database: Database,
    private readonly workers: WorkerDirectory,
    private readonly leases: Leases,
    private readonly logs: RunLogWriter,
    private readonly modules: ModuleRef,
    private readonly settings: Settings,
  ) {}

  async runOnce(): Promise<void> {
    if ((await this.workers.servedLanes()).has(MESSAGE_HANDLER)) return;
    const due = await this.database.query<{ groupId: number }>(FIND_DUE, [
      MESSAGE_HANDLER,
      ALERT_GROUP,
    ]);
    if (!due[0]) return;
    const claim = { lane: MESSAGE_HANDLER, groupIds: [due[0].groupId], worker: this.name };
    const runs = await this.leases.claim({ ...claim, limit: due.length });

    const renewal = new Routine(AlertCourier.name, () => this.leases.renew(runs));
    renewal.every(this.settings.leaseMs / 3);
    const ends = await Promise.all(runs.map((run) => this.send(run))).finally(() => renewal.stop());
    await this.logs.flush();
    await this.leases.finish(ends);
  }

  private async send(run: ClaimedRun): Promise<AttemptEnd> {
    // Not a provider, because a worker in this process would then find the handler twice.
    const messages = await this.modules.create(MessageHandler);
    const handler: Handler = {
      name: MESSAGE_HANDLER,
      options: MESSAGE_OPTIONS,
      isBuiltIn: true,
      call: (payload, context) => messages.send(payload, context),
    };
    const log = this.logs.open(run.id, run.attempt);
    return new Promise((resolve) => void new Attempt(run, handler, log, resolve).start());
  }
}
