import { readFileSync } from 'node:fs';
import { transformWithOxc } from 'vite';

const AsyncFunction = (async () => undefined).constructor as FunctionConstructor;

/** The code blocks of one language under a heading of docs/recipes.md. */
export function recipeCode(heading: string, language = 'ts'): string[] {
  const sections = readFileSync('docs/recipes.md', 'utf8').split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  if (!section) throw new Error(`There is no recipe "${heading}"`);
  const blocks = section.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'));
  return Array.from(blocks, ([, code]) => code);
}

/** Runs a recipe's block as it stands on the page. `scope` has the names that it takes as given. */
export async function runRecipe(heading: string, scope: object, block = 0): Promise<unknown> {
  const { code } = await transformWithOxc(recipeCode(heading)[block], 'recipe.ts');
  const body = code
    .replaceAll(/^export const /gm, 'exports.')
    .replaceAll(/^import (\{.*\}) from (.+);$/gm, 'const $1 = await load($2);');
  const load = (name: string) => import(name.replace(/^tminus\//, '#sdk/'));
  const names = { exports: {}, ...scope, load };
  return new AsyncFunction(...Object.keys(names), body)(...Object.values(names));
}
