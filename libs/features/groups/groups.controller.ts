import { Body, Controller, NotFoundException, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { GroupAdministration, Groups } from '#engine';
import { Command } from '#features/access';
import {
  Allow,
  type Caller,
  CurrentCaller,
  type Expected,
  IfMatch,
  Precondition,
  readInput,
  Route,
} from '#platform/http';
import { ExecutorGroups } from './executor-groups';
import { GroupInput, GroupName, GroupView, groupView } from './group.dto';

@Controller('api/v1/groups')
export class GroupsController {
  constructor(
    private readonly groups: Groups,
    private readonly administration: GroupAdministration,
    private readonly executorGroups: ExecutorGroups,
  ) {}

  @Route('GET', 'List all groups, by number', { page: GroupView })
  @Allow('read')
  async list(@CurrentCaller() { scope }: Caller) {
    return { items: (await this.groups.list(scope)).map(groupView), nextCursor: null };
  }

  @Route('GET :name', 'Read a group', GroupView)
  @Allow('read')
  async get(@Param('name') name: string, @CurrentCaller() { scope }: Caller) {
    const [group] = await this.groups.list(await this.groups.narrow(scope, name));
    if (!group) throw new NotFoundException(`There is no group "${name}"`);
    return groupView(group);
  }

  @Route('PUT :name', 'Create a group, or change the given fields of one', {
    created: GroupView,
    existing: 'The group existed.',
  })
  @Command('administer', 'group.change', { ifNew: 'group.create' })
  async put(
    @Param('name') name: string,
    @Body() input: GroupInput,
    @Precondition() expected: Expected,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const { group, isNew } = await this.executorGroups.put(
      readInput(GroupName, { name }).name,
      input,
      expected,
    );
    if (isNew) reply.status(201);
    return groupView(group);
  }

  @Route('POST :name/rename', 'Rename a group; its jobs, users and keys stay with it', GroupView)
  @Command('administer', 'group.rename')
  async rename(
    @Param('name') name: string,
    @Body() input: GroupName,
    @IfMatch() expected: Expected,
  ) {
    return groupView(await this.executorGroups.rename(name, input.name, expected));
  }

  @Route('DELETE :name', 'Remove a group that has no jobs, users or keys', GroupView)
  @Command('administer', 'group.remove')
  async remove(@Param('name') name: string, @IfMatch() expected: Expected) {
    return groupView(await this.administration.remove(name, expected));
  }
}
