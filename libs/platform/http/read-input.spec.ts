import { IntegerField, NameField, NestedListField, TextField } from './fields';
import { readInput } from './read-input';

class Named {
  @NameField({ required: true })
  name: string;
}

class Item extends Named {
  @IntegerField({ min: 1, max: 9 })
  count?: number;

  @TextField({ max: 5, nullable: true })
  note?: string | null;
}

class Order {
  @NestedListField(Item, { max: 2 })
  items?: Item[];
}

it('tidies values, and keeps a null only where it means something', () => {
  expect(readInput(Item, { name: ' tea ', count: '2' })).toEqual({ name: 'tea', count: 2 });
  expect(readInput(Item, { name: 7, count: null, note: null })).toEqual({ name: '7', note: null });
  expect(readInput(Item, { name: 'tea', count: '\u3000２' }).count).toBe(2);
  expect(readInput(Order, {})).toEqual({});
});

it.each([
  [{}, 'name: is required'],
  [{ count: 1 }, 'name: is required'],
  [{ name: null }, 'name: is required'],
  [{ name: ' ' }, 'name: must not be blank'],
  [{ count: 0 }, 'count: must be a whole number from 1 to 9'],
  [{ count: '0²' }, 'count: must be a whole number from 1 to 9'],
  [{ name: 'tea', note: 'strong' }, 'note: must have at most 5 characters'],
  [{ name: 'tea', size: 1 }, 'size: is not a known field; the fields are name, count, note'],
])('refuses %j, alone and in a list', (item, message) => {
  expect(() => readInput(Item, item)).toThrow(expect.objectContaining({ message }));
  expect(() => readInput(Order, { items: [{ name: 'ok' }, item] })).toThrow(`items[1].${message}`);
});
