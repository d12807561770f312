import { RESTRICTED_HANDLERS, type RestrictedHandler } from '#engine';
import { Destination, type Group } from '#platform/database';
import {
  ChoiceField,
  ChoiceListField,
  IntegerField,
  isoTime,
  NameField,
  NestedField,
  TextField,
  TextListField,
  VersionField,
  ViewField,
} from '#platform/http';
import { settingsOf } from './executor-settings';

export class GroupName {
  @NameField({ required: true })
  name!: string;
}

function AllowListField(things: string): PropertyDecorator {
  const description = `The only ${things} that the group's jobs may use. Null, the default, allows all.`;
  return TextListField({
    max: 255,
    maxItems: 1000,
    separator: /[,，]/,
    nullable: true,
    description,
  });
}

/** A list that is left out stays as it is. */
export class GroupAllowLists {
  @AllowListField('handlers')
  handlers?: string[] | null;

  @AllowListField('channels')
  channels?: string[] | null;

  @AllowListField('BullMQ queues')
  queues?: string[] | null;

  @ChoiceListField(RESTRICTED_HANDLERS, {
    description:
      'Built-in handlers that reach beyond the group, for callers who are limited to groups. None by default.',
  })
  restrictedHandlers?: RestrictedHandler[];
}

/** A field that is left out stays as it is. */
export class GroupInput {
  @IntegerField({ min: 1, max: 2 ** 31 - 1, description: 'What xxl-job clients call `jobGroup`.' })
  number?: number;

  @TextField({ max: 255, nullable: true })
  title?: string | null;

  @ChoiceField(Object.values(Destination), {
    description: 'Who gets its runs. Until it is chosen, the first executor takes the group.',
  })
  destination?: Destination;

  @NameField({ description: "The name that its executors register under; the group's by default." })
  appName?: string;

  @TextListField({
    max: 255,
    maxItems: 1000,
    separator: /[,，]/,
    description: 'Executors to use in place of those that register. Empty goes back to those.',
  })
  addresses?: string[];

  @NestedField(GroupAllowLists)
  allow?: GroupAllowLists;
}

export class GroupView {
  @ViewField('text')
  name!: string;

  @ViewField('integer')
  number!: number;

  @ViewField('text?')
  title!: string | null;

  @ViewField({ enum: Destination })
  destination!: Destination;

  @ViewField('text', 'The name that its executors register under.')
  appName!: string;

  @ViewField({ type: [String] }, 'Entered by an admin. Empty if its executors register.')
  addresses!: string[];

  @ViewField({ type: GroupAllowLists }, 'What may be used in it.')
  allow!: Required<GroupAllowLists>;

  @VersionField()
  version!: number;

  @ViewField('time')
  createdAt!: string;

  @ViewField('time')
  updatedAt!: string;
}

export function groupView(group: Group): GroupView {
  const { name, number, title, destination } = group;
  const { appName, addresses } = settingsOf(group);
  return {
    name,
    number,
    title,
    destination,
    appName,
    addresses,
    allow: {
      handlers: null,
      channels: null,
      queues: null,
      ...(group.allow as object),
      restrictedHandlers: group.allowedRestrictedHandlers as RestrictedHandler[],
    },
    version: group.version,
    createdAt: isoTime(group.createdAt),
    updatedAt: isoTime(group.updatedAt),
  };
}

export class ExecutorView {
  @ViewField('text')
  group!: string;

  @ViewField('text')
  address!: string;

  @ViewField({ enum: ['registered', 'manual'] })
  source!: 'registered' | 'manual';

  @ViewField('time?', 'When it last registered. An executor that was entered need never do so.')
  lastSeenAt!: string | null;
}
