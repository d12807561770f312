export { type Json, parseExact, parseForHandler, stringifyJson } from './json';
export { isStorable, storable } from './storable-text';
