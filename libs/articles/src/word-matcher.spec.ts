import { WordMatcher } from './word-matcher';

const matcher = new WordMatcher([
  'ass',
  'Casino',
  'free money',
  'c++',
  'straße',
  '赌博',
  '博彩',
  'A片',
  '𠮷野',
]);

it.each([
  ['A classic assessment of bass', []],
  ['casinos, casino2 and écasino', []],
  ['The class was an ass.', ['ass']],
  ["The CASINO's_door", ['Casino']],
  ['ｃａｓｉｎｏ', ['Casino']],
  ['ca\u200bsi\u00adno', ['Casino']],
  ['欢迎来casino玩', ['Casino']],
  ['Free\r\n\u3000 MONEY!', ['free money']],
  ['carefree money', []],
  ['c++17', ['c++']],
  ['STRASSE', ['straße']],
  ['网上赌博彩票，赌博', ['赌博', '博彩']],
  ['abc赌博def', ['赌博']],
  ['xxａ片', ['A片']],
  ['😀𠮷野家 😀casino', ['𠮷野', 'Casino']],
])('finds in %j: %j', (text, words) => {
  expect(matcher.find(text)).toEqual(words);
});

it('does not match across the end of one text and the start of the next', () => {
  expect(matcher.find('Feel free', 'Money matters')).toEqual([]);
});

it('finds nothing with an empty list', () => {
  expect(new WordMatcher([]).find('casino')).toEqual([]);
});
