/** Reads what a request changed off its route and its answer, so that no route can forget to say. */
import { isObject, isString } from 'class-validator';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Change } from './audit-trail';

type Fields = Record<string, unknown>;

/** Fields of answers that never hold a secret. */
const FACTS = [
  'key',
  'handler',
  'state',
  'nextRunAt',
  'startTime',
  'publishAt',
  'outcome',
  'createdBy',
];

export function changeOf(kind: string, verb: string, id: unknown, view: object): Change {
  const fields = view as Fields;
  const facts = FACTS.filter((name) => isString(fields[name]));
  return {
    action: `${kind}.${verb}`,
    target: isString(id) ? `${kind}:${id}` : kind,
    group: isString(fields.group) ? fields.group : undefined,
    detail: Object.fromEntries(facts.map((name) => [name, fields[name]])),
  };
}

/**
 * `POST /jobs/:job/stop` gives the action `job.stop` on the target `job:42`, and `PUT /events/:key`
 * gives `event.create` or `event.change` on `event:stand-up`.
 */
export function routeChanges(answered: unknown, reply: FastifyReply): Change[] {
  const { request } = reply;
  const answer = isObject<Fields>(answered) ? answered : {};
  if (answer.result === 'unchanged') return [];

  const [area = '', ...rest] = (request.routeOptions.url ?? '').replace('/api/v1/', '').split('/');
  if (area === 'events' && isDryRun(request)) return [];
  const [param] = Object.values(request.params as Fields);
  const kind = param === undefined ? area : area.replace(/s$/, '');
  const verb = rest.find((part) => !part.startsWith(':')) ?? verbOf(reply);
  // A job may be named by its key, and a trigger answers with the new run.
  const id = kind === 'job' ? (answer.jobId ?? answer.id) : param;

  const change = changeOf(kind, verb, id, answer);
  if (request.method !== 'PATCH') return [change];
  return [{ ...change, detail: { ...change.detail, fields: fieldNamesOf(request) } }];
}

function verbOf({ request, statusCode }: FastifyReply): string {
  if (request.method === 'DELETE') return 'remove';
  return statusCode === 201 ? 'create' : 'change';
}

/** Only these routes honour `dryRun`. On any other, it must not keep a change out of the trail. */
function isDryRun({ method, query }: FastifyRequest): boolean {
  return method !== 'DELETE' && /^\s*true\s*$/i.test(String((query as Fields).dryRun));
}

/** The route has accepted the body, so it is an object with known fields only. */
function fieldNamesOf({ body }: FastifyRequest): string[] {
  const text = new TextDecoder().decode(body as Buffer | undefined);
  return text ? Object.keys(JSON.parse(text) as object) : [];
}
