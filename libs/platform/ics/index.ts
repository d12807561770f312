const FOLD_IN_A_CHARACTER = /(?:\r\n?|\n)[ \t](?=[\x80-\xbf])/g;

/** iCalendar folds lines by bytes, so a fold may lie between the bytes of one character. */
export function joinFoldedCharacters(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString('latin1').replace(FOLD_IN_A_CHARACTER, ''), 'latin1');
}
