/** How a group becomes the values of its form, and how those become a request. */
import type { Group, GroupChanges } from '#sdk/client';
import { linesOf } from '../../ui/name-lists';
import { type Fields, unlessBlank } from '../../ui/use-fields';

type RestrictedHandlers = Group['allow']['restrictedHandlers'];
type TextName = 'name' | 'title' | 'number' | 'destination' | 'appName' | 'addresses';
type GroupValues = Record<TextName, string> & { allowed: string[] } & Omit<
    Group['allow'],
    'restrictedHandlers'
  >;

export function valuesOf(group: Group | undefined): GroupValues {
  return {
    name: group?.name ?? '',
    title: group?.title ?? '',
    number: String(group?.number ?? ''),
    destination: group?.destination ?? '',
    appName: group?.appName ?? '',
    addresses: group?.addresses.join('\n') ?? '',
    allowed: group?.allow.restrictedHandlers ?? [],
    handlers: group?.allow.handlers ?? null,
    channels: group?.allow.channels ?? null,
    queues: group?.allow.queues ?? null,
  };
}

/** Only what was changed is sent: naming the destination would keep executors from taking the group. */
export function changesOf({ values, isChanged }: Fields<GroupValues>): GroupChanges {
  return {
    ...(isChanged('title') && { title: unlessBlank(values.title) ?? null }),
    ...(isChanged('number') && { number: Number(values.number) }),
    ...(isChanged('destination') && { destination: values.destination as Group['destination'] }),
    ...(isChanged('appName') && { appName: unlessBlank(values.appName) ?? values.name }),
    ...(isChanged('addresses') && { addresses: linesOf(values.addresses) }),
    allow: {
      ...(isChanged('allowed') && { restrictedHandlers: values.allowed as RestrictedHandlers }),
      ...(isChanged('handlers') && { handlers: values.handlers }),
      ...(isChanged('channels') && { channels: values.channels }),
      ...(isChanged('queues') && { queues: values.queues }),
    },
  };
}
