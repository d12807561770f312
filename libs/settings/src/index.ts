export type { Environment } from './environment';
export { Settings } from './settings';
