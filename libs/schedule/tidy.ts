const PLAIN_WORD = /^[!-~]*$/;
/** Folding alone would make 102 of 10². */
const BEFORE_A_POWER = /(?<=\p{Nd})(?=[⁰¹²³⁴-⁹])/gu;

/** Folds what keyboards and word processors add: full-width forms, odd dashes, stray spaces. */
export function tidy(text: string): string {
  if (PLAIN_WORD.test(text)) return text;
  return text
    .replace(BEFORE_A_POWER, '^')
    .normalize('NFKC')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}
