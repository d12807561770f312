import { Controller } from '@nestjs/common';
import { ExecutorView } from '#features/groups';
import { Allow, type Caller, CurrentCaller, isoTime, Route } from '#platform/http';
import { ExecutorDirectory } from './executor-directory';

@Controller('api/v1/executors')
export class ExecutorsController {
  constructor(private readonly executors: ExecutorDirectory) {}

  @Route('GET', 'List the xxl-job executors that can be sent runs', { page: ExecutorView })
  @Allow('read')
  async list(@CurrentCaller() { scope }: Caller) {
    const items = (await this.executors.list(scope)).map(({ group, address, source, seenAt }) => ({
      group,
      address,
      source,
      lastSeenAt: isoTime(seenAt),
    }));
    return { items, nextCursor: null };
  }
}
