export const SUCCESS = 200;
export const FAILURE = 500;
export const TIMEOUT = 502;

export const TOKEN_HEADER = 'XXL-JOB-ACCESS-TOKEN';

/** `content` is what clients up to 3.2 read, and `data` what later ones do. */
export interface Envelope<Content = null> {
  code: number;
  msg: string | null;
  content: Content;
  data: Content;
}

export interface Rows<Row> {
  rows: Row[];
  total: number;
}

export type PageAnswer<Row> =
  | { recordsTotal: number; recordsFiltered: number; data: Row[] }
  | Envelope<{ data: Row[]; total: number }>;

export const DONE: Envelope = success(null);

export function success<Content>(content: Content): Envelope<Content> {
  return { code: SUCCESS, msg: null, content, data: content };
}

export function failure(msg: string): Envelope {
  return { code: FAILURE, msg, content: null, data: null };
}
