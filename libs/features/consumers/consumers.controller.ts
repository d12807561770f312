import { Body, Controller, Param, Res } from '@nestjs/common';
import { ApiConflictResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { AccessGuard, NotAudited } from '#features/access';
import { Allow, type Caller, CurrentCaller, CurrentScope, Route, type Scope } from '#platform/http';
import { Claims } from './claims';
import {
  ClaimedRunsView,
  ClaimInput,
  CompleteInput,
  ConsumerInput,
  ConsumerView,
  FailInput,
  LeaseInput,
  LeaseView,
  LogInput,
  LogView,
  ReportedRunView,
} from './consumer.dto';
import { Reports } from './reports';

const LEASE_LOST = { description: 'The lease is lost; stop working on the run.' };

function hangUpOf({ raw, request }: FastifyReply): AbortSignal {
  if (request.socket.destroyed) return AbortSignal.abort();
  const hangUp = new AbortController();
  raw.once('close', () => hangUp.abort());
  return hangUp.signal;
}

/** A claim's response holds tokens and a report is harmless to repeat, so none is `@Idempotent`. */
@Controller('api/v1')
@Allow('claim')
@NotAudited("A run's attempts are the record of its claims and reports")
export class ConsumersController {
  constructor(
    private readonly claims: Claims,
    private readonly reports: Reports,
    private readonly guard: AccessGuard,
  ) {}

  @Route('POST runs/claim', 'Lease due runs, waiting for one if asked to', ClaimedRunsView)
  async claim(
    @Body() input: ClaimInput,
    @CurrentCaller() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const items = await this.claims.claim(input, caller, {
      hungUp: hangUpOf(reply),
      identify: () => this.guard.identify(reply.request),
    });
    // The server closes only the connections that are idle when it stops, and waits for the rest.
    if (this.claims.isClosed) reply.header('connection', 'close');
    return { items };
  }

  @Route('POST runs/:id/heartbeat', 'Renew the lease on a claimed run', LeaseView)
  @ApiConflictResponse(LEASE_LOST)
  heartbeat(@Param('id') id: string, @Body() input: LeaseInput, @CurrentScope() scope: Scope) {
    return this.reports.heartbeat(id, input, scope);
  }

  @Route('POST runs/:id/logs', "Add lines to a claimed run's log", LogView)
  @ApiConflictResponse(LEASE_LOST)
  log(@Param('id') id: string, @Body() input: LogInput, @CurrentScope() scope: Scope) {
    return this.reports.log(id, input, scope);
  }

  @Route('POST runs/:id/complete', 'Report that a claimed run has succeeded', ReportedRunView)
  @ApiConflictResponse(LEASE_LOST)
  complete(@Param('id') id: string, @Body() input: CompleteInput, @CurrentScope() scope: Scope) {
    return this.reports.complete(id, input, scope);
  }

  @Route(
    'POST runs/:id/fail',
    "Report a failed attempt; the job's retry rules decide what follows",
    ReportedRunView,
  )
  @ApiConflictResponse(LEASE_LOST)
  fail(@Param('id') id: string, @Body() input: FailInput, @CurrentScope() scope: Scope) {
    return this.reports.fail(id, input, scope);
  }

  @Route('POST runs/:id/release', 'Hand a claimed run back, using up no retry', ReportedRunView)
  @ApiConflictResponse(LEASE_LOST)
  release(@Param('id') id: string, @Body() input: LeaseInput, @CurrentScope() scope: Scope) {
    return this.reports.release(id, input, scope);
  }

  @Route('POST consumers/join', 'Count as a live worker before the first claim', ConsumerView)
  join(@Body() input: ConsumerInput, @CurrentCaller() caller: Caller) {
    return this.claims.join(input, caller);
  }

  @Route('POST consumers/heartbeat', 'Renew the leases on all your claimed runs', ConsumerView)
  heartbeatAll(@Body() input: ConsumerInput, @CurrentCaller() caller: Caller) {
    return this.reports.heartbeatAll(input, caller);
  }

  @Route('POST consumers/leave', 'End your open claims, and stop counting as live', ConsumerView)
  leave(@Body() input: ConsumerInput, @CurrentCaller() caller: Caller) {
    return this.claims.leave(input, caller);
  }
}
