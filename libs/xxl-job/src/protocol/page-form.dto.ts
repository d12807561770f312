import { IntegerField } from '#api';
import { type PageAnswer, type Rows, success } from './envelope';
import { MAX_INT } from './vocabulary';

/** Clients ask for everything with an enormous length, so a longer page is cut, not refused. */
const MAX_ROWS = 100_000;

/** `offset` and `pagesize` are 3.3's names, and ask for its shape of answer. */
export class PageForm {
  @IntegerField({ min: 0, max: MAX_INT })
  start?: number;

  @IntegerField({ min: 0, max: MAX_INT })
  length?: number;

  @IntegerField({ min: 0, max: MAX_INT })
  offset?: number;

  @IntegerField({ min: 0, max: MAX_INT })
  pagesize?: number;
}

export function windowOf(form: PageForm): { skip: number; take: number } {
  const take = Math.min(form.pagesize ?? form.length ?? 10, MAX_ROWS);
  return { skip: form.offset ?? form.start ?? 0, take };
}

export function pageAnswer<Row>(form: PageForm, { rows, total }: Rows<Row>): PageAnswer<Row> {
  return form.offset === undefined && form.pagesize === undefined
    ? { recordsTotal: total, recordsFiltered: total, data: rows }
    : success({ data: rows, total });
}
