import { ArticlesResource } from './resources/articles';
import { ChannelsResource } from './resources/channels';
import { ApiKeysResource, AuditResource, SessionResource, UsersResource } from './resources/access';
import { ConsumersResource } from './resources/consumers';
import { EventsResource } from './resources/events';
import { JobMatchesResource } from './resources/job-matches';
import { GroupsResource } from './resources/groups';
import { JobsResource } from './resources/jobs';
import { LimitsResource } from './resources/limits';
import { OverviewResource } from './resources/overview';
import { RunsResource } from './resources/runs';
import { SchedulesResource } from './resources/schedules';
import { WebhookSecretResource } from './resources/webhook-secret';
import { type Call, type ClientOptions, type Method, Transport } from './transport';

/** The REST API, with one property for each area. It holds no connection, so it needs no closing. */
export class TminusClient {
  readonly consumers: ConsumersResource;
  readonly groups: GroupsResource;
  readonly jobs: JobsResource;
  readonly events: EventsResource;
  readonly limits: LimitsResource;
  readonly articles: ArticlesResource;
  readonly jobMatches: JobMatchesResource;
  readonly overview: OverviewResource;
  readonly runs: RunsResource;
  readonly schedules: SchedulesResource;
  readonly channels: ChannelsResource;
  readonly webhookSecret: WebhookSecretResource;
  readonly session: SessionResource;
  readonly users: UsersResource;
  readonly apiKeys: ApiKeysResource;
  readonly audit: AuditResource;
  private readonly transport: Transport;

  constructor(options: ClientOptions) {
    const transport = new Transport(options);
    this.transport = transport;
    this.consumers = new ConsumersResource(transport);
    this.groups = new GroupsResource(transport);
    this.jobs = new JobsResource(transport);
    this.events = new EventsResource(transport);
    this.limits = new LimitsResource(transport);
    this.articles = new ArticlesResource(transport);
    this.jobMatches = new JobMatchesResource(transport);
    this.overview = new OverviewResource(transport);
    this.runs = new RunsResource(transport);
    this.schedules = new SchedulesResource(transport);
    this.channels = new ChannelsResource(transport);
    this.webhookSecret = new WebhookSecretResource(transport);
    this.session = new SessionResource(transport);
    this.users = new UsersResource(transport);
    this.apiKeys = new ApiKeysResource(transport);
    this.audit = new AuditResource(transport);
  }

  /** Calls any route by its path under `/api/v1`, such as `/jobs`. */
  request<T>(method: Method, path: string, call?: Call): Promise<T> {
    return this.transport.request(method, path, call);
  }
}
