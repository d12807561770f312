/** In GBK or Shift_JIS, only the byte before the fold shows that it may be in a character. */
const FOLD_IN_A_CHARACTER = /(?<=[\x80-\xff])(?:\r\n?|\n)[ \t]|(?:\r\n?|\n)[ \t](?=[\x80-\xbf])/g;

/** iCalendar folds lines by bytes, so a fold may lie between the bytes of one character. */
export function joinFoldedCharacters(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString('latin1').replace(FOLD_IN_A_CHARACTER, ''), 'latin1');
}

/** The lines of a file, each joined with those that continue it. */
export function* unfolded(text: string): Generator<string> {
  const padding = paddingOf(text);
  let line = '';
  for (const [padded] of text.matchAll(/[^\r\n]+/g)) {
    const piece = padded.endsWith(padding)
      ? padded.slice(0, padded.length - padding.length)
      : padded.trimEnd();
    if (piece.startsWith(' ') || piece.startsWith('\t')) {
      line += piece.slice(1);
    } else {
      yield line;
      // Files that were joined each bring their byte order mark.
      line = piece.trimStart();
    }
  }
  yield line;
}

/** Spaces before a fold are part of the value, unless every line of the file ends in some. */
function paddingOf(text: string): string {
  if (/\S[\r\n]/.test(text.trimEnd())) return '';
  return /^\S+([ \t]*)/.exec(text)?.[1] ?? '';
}
