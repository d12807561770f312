const HALF_A_PAIR = /[\ud800-\udbff]$/;

/** PostgreSQL text can hold neither U+0000 nor half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return text.isWellFormed() && !text.includes('\0');
}

/** Cuts `text` to `maxLength`, and replaces what PostgreSQL cannot hold with U+FFFD. */
export function storable(text: string, maxLength = Infinity): string {
  const cut =
    text.length > maxLength ? `${text.slice(0, maxLength - 1).replace(HALF_A_PAIR, '')}…` : text;
  return cut.toWellFormed().replaceAll('\0', '\ufffd');
}
