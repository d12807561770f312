export type { HostList } from './host-list';
export type { RedisAddress } from './redis-address';
export { Settings } from './settings';
