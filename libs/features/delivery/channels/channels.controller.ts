import { Body, Controller, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { AuditsItself, AuditTrail, Command } from '#features/access';
import {
  Allow,
  type Caller,
  CurrentCaller,
  type Expected,
  IfMatch,
  Precondition,
  Route,
} from '#platform/http';
import { MessageFields } from '../messages/message-payload';
import { ChannelInput, ChannelTestResult, ChannelView } from './channel.dto';
import { Channels } from './channels';

/** A channel's settings may hold another tenant's addresses. */
function shownTo({ scope }: Caller, channel: ChannelView): ChannelView {
  const { name, type, version, createdAt, updatedAt } = channel;
  return scope ? { name, type, version, createdAt, updatedAt } : channel;
}

@Controller('api/v1/channels')
export class ChannelsController {
  constructor(
    private readonly channels: Channels,
    private readonly audit: AuditTrail,
  ) {}

  @Route('GET', 'List all channels by name, without their secrets', { page: ChannelView })
  @Allow('read')
  async list(@CurrentCaller() caller: Caller) {
    const channels = await this.channels.list();
    return { items: channels.map((channel) => shownTo(caller, channel)), nextCursor: null };
  }

  @Route('GET :name', 'Read a channel, without its secrets', ChannelView)
  @Allow('read')
  async get(@Param('name') name: string, @CurrentCaller() caller: Caller) {
    return shownTo(caller, await this.channels.get(name));
  }

  @Route('PUT :name', 'Create or replace a channel; a masked secret keeps its value', {
    created: ChannelView,
    existing: 'The channel existed.',
  })
  @Command('administer', 'channel.change', { ifNew: 'channel.create' })
  async put(
    @Param('name') name: string,
    @Body() input: ChannelInput,
    @Precondition() expected: Expected,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const { view, isNew } = await this.channels.put(name, input, expected);
    if (isNew) reply.status(201);
    return view;
  }

  @Route('DELETE :name', 'Remove a channel; messages that still name it will fail', ChannelView)
  @Command('administer', 'channel.remove')
  remove(@Param('name') name: string, @IfMatch() expected: Expected) {
    return this.channels.remove(name, expected);
  }

  /** Not `@Idempotent`, which would hold a transaction open for as long as the receiver takes. */
  @Route(
    'POST :name/test',
    'Send a test message now, and say whether it was accepted',
    ChannelTestResult,
  )
  @Allow('administer')
  @AuditsItself('channel.test')
  async test(
    @Param('name') name: string,
    @Body() fields: MessageFields,
    @CurrentCaller() caller: Caller,
  ) {
    const result = await this.channels.test(name, fields);
    await this.audit.record(caller, { action: 'channel.test', target: `channel:${name}` });
    return result;
  }
}
