export type { Environment } from './environment';
export type { HostList } from './host-list';
export type { RedisAddress } from './redis-address';
export { Settings } from './settings';
