import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { assertExpected, coded, type Expected } from '#platform/http';
import { Clock, Database, type Group, type Prisma } from '#platform/database';
import { IS_OPEN, requeueRuns } from '../sql/requeue-runs';
import { Timers } from '../timers/timers';
import type { AllowLists } from './allow-lists';
import { DEFAULT_GROUP, findGroup, type GroupRef } from './ensure-group';
import { GroupDirectory } from './group-directory';
import { lockGroup } from './lock-group';

const TAKE_TURN = "SELECT true FROM pg_advisory_xact_lock(hashtext('tminus.groups'))";

const RENUMBER = `
  UPDATE tminus.groups SET number = next.number
  FROM nextval('tminus.groups_id_seq') next (number)
  WHERE id = $1::integer AND NOT EXISTS (SELECT FROM tminus.groups WHERE number = next.number)
  RETURNING true`;

type GroupChange = Partial<
  Pick<Group, 'name' | 'number' | 'title' | 'destination' | 'allowedRestrictedHandlers'>
> & { metadata?: Prisma.InputJsonObject; allow?: AllowLists };

/** Changes and removes groups. A group's runs go either to workers or to a queue of its own. */
@Injectable()
export class GroupAdministration {
  private readonly redirectListeners: ((group: Group) => Promise<void>)[] = [];
  private readonly removalListeners: ((group: Group) => Promise<void>)[] = [];
  private readonly contents = new Map([
    ['jobs', 'tminus.jobs'],
    ['open runs', `(SELECT group_id FROM tminus.runs WHERE ${IS_OPEN})`],
  ]);

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly timers: Timers,
    private readonly directory: GroupDirectory,
  ) {}

  /** `listener` takes part in the transaction that changes a group's destination, and may refuse. */
  onRedirect(listener: (group: Group) => Promise<void>): void {
    this.redirectListeners.push(listener);
  }

  /** `listener` takes part in the transaction that removes a group, and may refuse. */
  onRemove(listener: (group: Group) => Promise<void>): void {
    this.removalListeners.push(listener);
  }

  /** A group cannot be removed while a row of this table has its id as `group_id`. */
  keepGroupsOf(table: string): void {
    this.contents.set(table, `tminus.${table}`);
  }

  /** Does `work` in a transaction during which nobody else changes a group. Creates and reads go on. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.database.transaction(async () => {
      await this.database.query(TAKE_TURN);
      return work();
    });
  }

  /** Changes the fields that are given. Must be called within `exclusively`. */
  async change(before: GroupRef, change: GroupChange): Promise<Group> {
    const { id, destination } = before;
    const isRedirect = (change.destination ?? destination) !== destination;
    if (isRedirect) await lockGroup(this.database, before);
    if (change.number !== undefined) await this.makeRoom(change.number, id);
    if (change.name !== undefined) await this.checkNewName(before, change.name);
    const data = { ...change, updatedAt: new Date(this.clock.now()) };
    const group = await this.database.prisma.group.update({ where: { id }, data });
    if (isRedirect) {
      for (const listener of this.redirectListeners) await listener(group);
      this.timers.arm(await requeueRuns(this.database, id));
    }
    await this.directory.announceChange();
    return group;
  }

  async require(name: string): Promise<Group> {
    const group = await this.database.prisma.group.findUnique({ where: { name } });
    if (group) return group;
    throw new NotFoundException(`There is no group "${name}"`);
  }

  remove(name: string, expected?: Expected): Promise<Group> {
    return this.exclusively(async () => {
      const group = await this.require(name);
      assertExpected(expected, { kind: 'group', name }, group);
      if (group.id === DEFAULT_GROUP.id) {
        throw new ConflictException(
          coded({ code: 'defaultGroupIsFixed', message: `The group "${name}" cannot be removed` }),
        );
      }
      await lockGroup(this.database, group);
      for (const [things, rows] of this.contents) {
        if (!(await this.holds(group.id, rows))) continue;
        throw new ConflictException(
          coded({ code: 'groupInUse', things, message: `The group "${name}" still has ${things}` }),
        );
      }
      for (const listener of this.removalListeners) await listener(group);
      await this.database.prisma.pause.deleteMany({ where: { groupId: group.id } });
      await this.database.prisma.removedGroup.create({ data: { id: group.id, name } });
      return this.database.prisma.group.delete({ where: { name } });
    });
  }

  /** Gives the group some number that no other has. Must be called within `exclusively`. */
  async renumber({ id }: Group): Promise<void> {
    while ((await this.database.query(RENUMBER, [id])).length === 0);
  }

  /** Whether one of `rows`, which is SQL, has the group's id as `group_id`. */
  async holds(groupId: number, rows: string): Promise<boolean> {
    const statement = `SELECT true FROM ${rows} held WHERE group_id = $1::integer LIMIT 1`;
    return (await this.database.query(statement, [groupId])).length > 0;
  }

  private async checkNewName(group: GroupRef, name: string): Promise<void> {
    if (name === group.name) return;
    if (group.id === DEFAULT_GROUP.id) {
      throw new ConflictException(
        coded({
          code: 'defaultGroupIsFixed',
          message: `The group "${group.name}" cannot be renamed`,
        }),
      );
    }
    if (await findGroup(this.database, name)) {
      throw new ConflictException(
        coded(
          {
            code: 'alreadyExists',
            kind: 'group',
            name,
            message: `there is a group "${name}" already`,
          },
          'name',
        ),
      );
    }
  }

  /** The default group has number 1 only because it came first, so it gives way. */
  private async makeRoom(number: number, forId: number): Promise<void> {
    const holder = await this.database.prisma.group.findUnique({ where: { number } });
    if (!holder || holder.id === forId) return;
    if (holder.id !== DEFAULT_GROUP.id) {
      throw new ConflictException(
        coded(
          {
            code: 'numberInUse',
            group: holder.name,
            message: `${number} belongs to the group "${holder.name}"`,
          },
          'number',
        ),
      );
    }
    await this.renumber(holder);
  }
}
