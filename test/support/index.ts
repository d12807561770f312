export { Api } from './api';
export { API_KEY, Cluster, COMMAND, HANDLERS, useCluster, useTminus } from './cluster';
export { createDatabase, query } from './database';
export { HttpReceiver, useHttpReceiver } from './http-receiver';
export { freePort } from './ports';
export { Program } from './program';
export { TestRedis } from './redis';
export { SmtpReceiver, useSmtpReceiver } from './smtp-receiver';
export { eventually, sleep } from './wait';
