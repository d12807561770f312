import { setImmediate } from 'node:timers/promises';

/** Makes one call for all the items that come in together, or while the call before is under way. */
export class Batcher<Item, Answer = void> {
  private next: { items: Item[]; answer: Promise<Answer> } | undefined;
  private previous: Promise<unknown> = Promise.resolve();

  constructor(private readonly call: (items: Item[]) => Promise<Answer>) {}

  /** Gives the answer for the whole batch that the item went in. */
  add(item: Item): Promise<Answer> {
    this.next ??= this.open();
    this.next.items.push(item);
    return this.next.answer;
  }

  private open(): { items: Item[]; answer: Promise<Answer> } {
    const items: Item[] = [];
    const answer = this.previous.then(async () => {
      await setImmediate();
      this.next = undefined;
      return this.call(items);
    });
    this.previous = answer.catch(() => undefined);
    return { items, answer };
  }
}
