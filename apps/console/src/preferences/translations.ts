import { usePreferences } from './preferences';

/**
 * Makes a hook that gives the texts in the chosen language. The English texts set the type, so a
 * Chinese one that is missing, or takes other arguments, fails the type check.
 */
export function translations<Texts>(texts: { en: Texts; zh: NoInfer<Texts> }): () => Texts {
  return function useTexts() {
    return texts[usePreferences().language];
  };
}

/** "1 job", "1,200 jobs". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
