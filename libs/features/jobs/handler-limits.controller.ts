import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { HandlerLimits, HandlerLimitsInput, HandlerLimitsView } from '#engine';
import { Command, noteChange } from '#features/access';
import { Allow, type Expected, IfMatch, NeedsBody, Precondition, Route } from '#platform/http';

@Controller('api/v1/limits')
@ApiTags('Handlers')
export class HandlerLimitsController {
  constructor(private readonly limits: HandlerLimits) {}

  @Route('GET', 'List the handlers that have limits', { page: HandlerLimitsView })
  @Allow('read')
  list() {
    return this.limits.list();
  }

  @Route('GET :handler', "Read a handler's limits", HandlerLimitsView)
  @Allow('read')
  get(@Param('handler') handler: string) {
    return this.limits.get(handler);
  }

  @Route(
    'PUT :handler',
    "Limit a handler's concurrency or rate across the whole cluster",
    HandlerLimitsView,
  )
  @Command('administer', 'limit.change')
  @NeedsBody()
  async put(
    @Param('handler') handler: string,
    @Body() input: HandlerLimitsInput,
    @Precondition() expected: Expected,
  ) {
    const before = (await this.limits.list()).items.find((one) => one.handler === handler);
    const after = await this.limits.put(handler, input, expected);
    noteChange(before, after);
    return after;
  }

  @Route('DELETE :handler', "Lift a handler's limits", HandlerLimitsView)
  @Command('administer', 'limit.remove')
  remove(@Param('handler') handler: string, @IfMatch() expected: Expected) {
    return this.limits.remove(handler, expected);
  }
}
