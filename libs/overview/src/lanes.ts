/** The id of the group whose executors serve a lane, or undefined if the lane is a handler's. */
export function groupOfLane(lane: string): number | undefined {
  return lane.startsWith('@') ? Number(lane.slice(1)) : undefined;
}
