export type { Environment } from './environment';
export type { HostList } from './host-list';
export { Settings } from './settings';
