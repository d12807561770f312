import type { Groups } from '#groups';
import { groupOfLane } from '#overview';

/** Gives a function that names these lanes for people: by handler, or as `@` and a group's name. */
export async function laneLabels(
  groups: Groups,
  lanes: readonly string[],
): Promise<(lane: string) => string> {
  const names = await groups.namesOf(lanes.flatMap((lane) => groupOfLane(lane) ?? []));
  return (lane) => {
    const groupId = groupOfLane(lane);
    return groupId === undefined ? lane : `@${names.get(groupId) ?? groupId}`;
  };
}
