export { Api } from './api';
export { API_KEY, Cluster, COMMAND, HANDLERS, useCluster, useTminus } from './cluster';
export { createDatabase, query } from './database';
export { freePort } from './ports';
export { Program } from './program';
export { TestRedis } from './redis';
export { eventually, sleep } from './wait';
