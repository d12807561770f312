/** Lists of names, such as tags or groups: how they are typed, and merged with somebody else's. */

export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** Only the start of another date splits a line, since one time can hold spaces and commas. */
const BETWEEN_DATES = /(?<=\p{Nd}.*)[\s,;，；、]+(?=\p{Nd}{4}[-/.－／年]\p{Nd}|\p{Nd}{8}|$)/u;

/** Dates or times, with one or several to a line. */
export function datesIn(text: string): string[] {
  return linesOf(text).flatMap((line) => line.split(BETWEEN_DATES).filter(Boolean));
}

/** What was pasted or typed through an input method can be a whole list. */
export function newNamesIn(typed: readonly string[], known: readonly string[]): string[] {
  const isNew = (name: string): boolean => !known.includes(name);
  const names = typed.filter(isNew).flatMap((text) => linesOf(text.replace(/[,;，；、]/g, '\n')));
  return [...new Set(names)].filter(isNew);
}

/** Their list, with the names that the user has added and without those that the user has removed. */
function mergedNames(base: string[], typed: string[], theirs: string[]): string[] {
  const [before, kept] = [new Set(base), new Set(typed)];
  const added = typed.filter((name) => !before.has(name));
  return [...new Set([...theirs.filter((name) => kept.has(name) || !before.has(name)), ...added])];
}

/** Merges the values that are lists typed as text, whose entries `read` gives. */
export function mergingLines<Name extends string>(
  names: readonly Name[],
  read = linesOf,
): <Values extends Record<Name, string>>(
  base: Values,
  typed: Values,
  theirs: Values,
) => Partial<Values> {
  return (base, typed, theirs) => {
    const merged = (name: Name): string =>
      mergedNames(read(base[name]), read(typed[name]), read(theirs[name])).join('\n');
    return Object.fromEntries(names.map((name) => [name, merged(name)])) as Partial<typeof base>;
  };
}

function isNames(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Merges each value that is a list of names. */
export function mergedLists<Values extends object>(
  initial: Values,
  typed: Values,
  theirs: Values,
): Partial<Values> {
  const lists = (Object.keys(typed) as (keyof Values)[]).flatMap((name) => {
    // Null stands for no limit, so two lists that replace it both begin empty.
    const [base, own, their] = [initial[name] ?? [], typed[name], theirs[name]];
    return isNames(base) && isNames(own) && isNames(their)
      ? [[name, mergedNames(base, own, their)]]
      : [];
  });
  return Object.fromEntries(lists) as Partial<Values>;
}
