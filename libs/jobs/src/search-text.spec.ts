import fc from 'fast-check';
import { searchBits } from './search-text';

const bitsOf = (text: string) =>
  searchBits(text).reduce((all, half) => (all << 64n) | BigInt.asUintN(64, BigInt(half)), 0n);

it('gives a text all the bits of each of its parts', () => {
  const text = fc.string({ unit: 'grapheme' });
  const property = fc.property(text, text, text, (before, term, after) => {
    expect(bitsOf(before + term + after) & bitsOf(term)).toBe(bitsOf(term));
  });
  fc.assert(property, { seed: 128 });
});

it('tells texts apart', () => {
  expect(bitsOf('order-7') & bitsOf('invoice')).not.toBe(bitsOf('invoice'));
});
