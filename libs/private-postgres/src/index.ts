export { PrivatePostgres } from './private-postgres';
