import { ForbiddenException, Injectable, NotFoundException } from '@nestjs/common';
import { EVERYTHING, Groups, Pauses } from '#engine';
import { AuditTrail, changeOf } from '#features/access';
import { Database } from '#platform/database';
import { coded, type Caller, isoTime, type Scope } from '#platform/http';
import type { PauseInput, PausesView } from './pause.dto';

/** What callers of the API can do with pauses. Each call gives the pauses that are then in place. */
@Injectable()
export class PauseCommands {
  constructor(
    private readonly pauses: Pauses,
    private readonly groups: Groups,
    private readonly database: Database,
    private readonly audit: AuditTrail,
  ) {}

  async list(scope: Scope): Promise<PausesView> {
    const pauses = await this.pauses.list(scope);
    // A pause may have been made while its group was being removed, and then cannot be resumed.
    const names = new Map((await this.groups.list(scope)).map(({ id, name }) => [id, name]));
    const items = pauses
      .filter(({ groupId }) => groupId === EVERYTHING.groupId || names.has(groupId))
      .map(({ handler, groupId, pausedBy, pausedAt }) => ({
        handler: handler || null,
        group: names.get(groupId) ?? null,
        pausedBy,
        pausedAt: isoTime(pausedAt),
      }));
    return { items };
  }

  apply(verb: 'pause' | 'resume', input: PauseInput, caller: Caller): Promise<PausesView> {
    return this.database.transaction(async () => {
      const paused = {
        handler: input.handler ?? EVERYTHING.handler,
        groupId: await this.groupIdOf(input, caller.scope),
      };
      await (verb === 'pause'
        ? this.pauses.pause(paused, caller.name)
        : this.pauses.resume(paused));
      await this.audit.record(caller, changeOf(`firing.${verb}`, input.handler, input));
      return this.list(caller.scope);
    });
  }

  private async groupIdOf({ group: name }: PauseInput, scope: Scope): Promise<number> {
    if (name === undefined) {
      if (scope === null) return EVERYTHING.groupId;
      throw new ForbiddenException(
        coded(
          { code: 'noAccessToGroup', message: 'is required, since you are limited to groups' },
          'group',
        ),
      );
    }
    const group = await this.groups.find(name, scope);
    if (!group) throw new NotFoundException(`There is no group "${name}"`);
    return group.id;
  }
}
