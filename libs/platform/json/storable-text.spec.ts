import { storable } from './storable-text';

it.each([
  ['a😀😀', 5, 'a😀😀'],
  ['a😀😀b', 4, 'a😀…'],
  ['a😀😀b', 5, 'a😀…'],
])('cuts %s to %i between its characters', (text, length, cut) =>
  expect(storable(text, length)).toBe(cut),
);
