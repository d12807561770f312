import type {
  ClaimedRunsView,
  ClaimedRunView,
  ClaimInput,
  CompleteInput,
  ConsumerInput,
  ConsumerView,
  FailInput,
  LeaseView,
  LogInput,
  LogView,
  ReportedRunView,
} from '#features/consumers';
import { path } from '../path';
import type { Transport } from '../transport';
import type { CallOptions, Input } from '../types';

export type ClaimedRun = ClaimedRunView;
export type Consumer = Input<ConsumerInput>;
export type Lease = Pick<ClaimedRun, 'id' | 'token'>;

const LONGEST_WAIT_MS = 60_000;

/** Runs jobs over HTTP, with no connection to the database. A lost lease is a 409. */
export class ConsumersResource {
  constructor(private readonly transport: Transport) {}

  /** Leases due runs, highest priority first. Gives none if `wait` runs out. */
  async claim(input: Input<ClaimInput>, options?: CallOptions): Promise<ClaimedRun[]> {
    const call = { ...options, body: input, heldMs: input.wait ? LONGEST_WAIT_MS : 0 };
    return (await this.transport.request<ClaimedRunsView>('POST', '/runs/claim', call)).items;
  }

  heartbeat({ id, token }: Lease, options?: CallOptions): Promise<LeaseView> {
    const call = { ...options, body: { token } };
    return this.transport.request('POST', path`/runs/${id}/heartbeat`, call);
  }

  /** Without an `offset` the lines would be stored again, so the call is then tried only once. */
  log(
    { id, token }: Lease,
    report: Input<Omit<LogInput, 'token'>>,
    options?: CallOptions,
  ): Promise<LogView> {
    const body = { ...report, token };
    const call = { ...options, body, repeatable: report.offset !== undefined };
    return this.transport.request('POST', path`/runs/${id}/logs`, call);
  }

  complete(
    { id, token }: Lease,
    report?: Omit<CompleteInput, 'token'>,
    options?: CallOptions,
  ): Promise<ReportedRunView> {
    const call = { ...options, body: { ...report, token } };
    return this.transport.request('POST', path`/runs/${id}/complete`, call);
  }

  fail(
    { id, token }: Lease,
    report?: Omit<FailInput, 'token'>,
    options?: CallOptions,
  ): Promise<ReportedRunView> {
    const call = { ...options, body: { ...report, token } };
    return this.transport.request('POST', path`/runs/${id}/fail`, call);
  }

  /** Hands the run back unfinished. That uses up no retry. */
  release({ id, token }: Lease, options?: CallOptions): Promise<ReportedRunView> {
    const call = { ...options, body: { token } };
    return this.transport.request('POST', path`/runs/${id}/release`, call);
  }

  /** Counts as a live worker without claiming anything. */
  join(consumer: Consumer, options?: CallOptions): Promise<ConsumerView> {
    return this.transport.request('POST', '/consumers/join', { ...options, body: consumer });
  }

  /** Renews all of the consumer's leases at once. It says nothing of cancellations. */
  heartbeatAll(consumer: Consumer, options?: CallOptions): Promise<ConsumerView> {
    return this.transport.request('POST', '/consumers/heartbeat', { ...options, body: consumer });
  }

  /** Ends the consumer's open claims, and takes it off the live workers. */
  leave(consumer: Consumer, options?: CallOptions): Promise<ConsumerView> {
    return this.transport.request('POST', '/consumers/leave', { ...options, body: consumer });
  }
}
