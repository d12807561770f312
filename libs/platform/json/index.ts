export { inOrder } from './in-order';
export { parseExact, parseForHandler, stringifyJson } from './json';
export { objectIn } from './object-in';
export { requestText } from './request-text';
export { rewriteValues } from './rewrite-values';
export { isStorable, storable } from './storable-text';
