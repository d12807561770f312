import { AhoCorasick } from '@monyone/aho-corasick';

/** Scripts in which no space marks the end of a word. */
const UNSPACED = /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const LETTER = /[\p{L}\p{N}]/u;

/** Removes the differences that a reader looks past: case, width, spacing and invisible characters. */
export function fold(text: string): string {
  return text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize('NFKC')
    .toLowerCase()
    .toUpperCase()
    .replace(/\s+/g, ' ')
    .trim();
}

function isInsideWord(text: string, index: number): boolean {
  const sides = [text.charAt(index - 1), text.charAt(index)];
  return sides.every((character) => LETTER.test(character) && !UNSPACED.test(character));
}

/** Finds any number of words in one pass: Chinese ones anywhere, English ones only as whole words. */
export class WordMatcher {
  private readonly wordsByFolding: Map<string, string>;
  private readonly automaton: AhoCorasick;

  constructor(words: readonly string[]) {
    this.wordsByFolding = new Map(words.map((word) => [fold(word), word]));
    this.automaton = new AhoCorasick([...this.wordsByFolding.keys()]);
  }

  /** Each word that occurs, once, as the list spells it. */
  find(...texts: string[]): string[] {
    const found = new Set<string>();
    for (const text of texts.map(fold)) {
      for (const { keyword, begin, end } of this.automaton.matchInText(text)) {
        const isWhole = !isInsideWord(text, begin) && !isInsideWord(text, end);
        if (isWhole || UNSPACED.test(keyword)) found.add(keyword);
      }
    }
    return [...found].flatMap((keyword) => this.wordsByFolding.get(keyword) ?? []);
  }
}
