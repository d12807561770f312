import { lookup } from 'node:dns';
import { lookup as lookupAsync } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { Agent } from 'undici';
import { InputError } from '#platform/http';
import { describeError, lazy } from '#platform/runtime';
import { DeliveryError } from '../delivery-error';
import type { AddressRule } from './address-rules';
import { exchange, type HttpResponse, type HttpRequest } from './exchange';
import { HastyResolver } from './hasty-resolver';

const undici = lazy(() => require('undici') as typeof import('undici'));

/** Node's own messages name the host, which may be part of a secret URL. */
const NETWORK_FAULTS: Partial<Record<string, string>> = {
  ENOTFOUND: 'the host name is not known',
  EAI_AGAIN: 'the host name could not be looked up',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  UND_ERR_SOCKET: 'the connection was closed',
  UND_ERR_CONNECT_TIMEOUT: 'connecting took too long',
};

function newAgent(rule: AddressRule): Agent {
  const { Agent } = undici();
  return new Agent({
    connect: { lookup: guardedLookup(rule) },
    autoSelectFamily: true,
    // Node gives up on an address after 250 ms, which is less than it takes to cross the world.
    autoSelectFamilyAttemptTimeout: 2500,
    headersTimeout: 0,
  });
}

/** Calls only the addresses that its rule allows, and follows no redirect. */
export class GuardedHttp implements OnApplicationShutdown {
  private agent: Agent | undefined;
  private readonly resolver = new HastyResolver(async (host) =>
    (await lookupAsync(host, { all: true })).map(({ address }) => address),
  );

  constructor(private readonly rule: AddressRule) {}

  /** Throws an `InputError` for `field` if a request to `url` would be refused as things stand. */
  async check(url: URL, field: string): Promise<void> {
    const host = hostOf(url);
    const addresses = isIP(host) ? [host] : await this.resolver.addressesOf(host);
    const refusals = addresses.map((address) => this.rule(host, address));
    if (refusals[0] && refusals.every(Boolean))
      throw new InputError(field, { code: 'addressNotAllowed', message: refusals[0] });
  }

  /** Gives the answer whatever its status. Any error is a `DeliveryError` that omits the URL. */
  async request(request: HttpRequest): Promise<HttpResponse> {
    const { url, signal } = request;
    // A socket that is given an address looks nothing up.
    const host = hostOf(url);
    const refusal = isIP(host) ? this.rule(host, host) : undefined;
    if (refusal) throw refused(refusal);

    try {
      return await exchange((this.agent ??= newAgent(this.rule)), request);
    } catch (error) {
      if (error instanceof DeliveryError) throw error;
      throw new DeliveryError(
        `No answer: ${describeFault(signal.aborted ? signal.reason : error)}`,
        { code: signal.aborted ? undefined : (error as NodeJS.ErrnoException).code },
      );
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.agent?.destroy();
  }
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function refused(reason: string): DeliveryError {
  return new DeliveryError(`The URL ${reason}`, { final: true });
}

/** The socket gets only addresses that have been judged, so a name cannot change in between. */
function guardedLookup(rule: AddressRule): LookupFunction {
  return (host, options, callback) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return callback(error, []);
      const refusals = found.map(({ address }) => rule(host, address));
      const allowed = found.filter((_address, index) => !refusals[index]);
      callback(refusals[0] && allowed.length === 0 ? refused(refusals[0]) : null, allowed);
    });
}

function describeFault(error: unknown): string {
  const { code } = (error ?? {}) as { code?: unknown };
  if (typeof code !== 'string') return describeError(error);
  return NETWORK_FAULTS[code] ?? `the connection failed with ${code}`;
}
