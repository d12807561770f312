import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Each library may import those in the layers above it. Everything else is a feature. */
const CORE = [
  ['schedule', 'json', 'runtime'],
  ['settings', 'private-postgres'],
  ['database'],
  ['api', 'timers'],
  ['groups'],
  ['runs'],
  ['jobs'],
  ['handlers'],
  ['cleaner'],
];

const THROUGH_INDEX = {
  regex: String.raw`^(\.\./)+(libs/)?[a-z-]+/src\b`,
  message: 'Import a library by its #name, which leads to its index.ts.',
};
const NO_APPS = { regex: '/apps/', message: 'Libraries do not import apps.' };

function restrictImports(files, ...patterns) {
  return {
    files,
    ignores: ['**/*.spec.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

const coreImports = CORE.flatMap((layer, depth) => {
  const allowed = CORE.slice(0, depth).flat();
  const message = `This library may import only: ${allowed.join(', ') || 'nothing of ours'}.`;
  const outOfLayer = { regex: `^#(?!(${allowed.join('|')})$)`, message };
  return layer.map((name) =>
    restrictImports([`libs/${name}/**`], THROUGH_INDEX, NO_APPS, outOfLayer),
  );
});

export default defineConfig(
  { ignores: ['**/dist', '**/generated', '.tminus', '.tools', 'bench/.node'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/no-unnecessary-type-annotations': 'off',
      // Nest modules are empty classes, and DTO classes describe plain data.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-misused-spread': 'off',
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowNullish: true, allowAny: false },
      ],
    },
  },
  {
    files: ['**/*.spec.ts', '{test,bench,examples}/**/*.ts'],
    extends: [tseslint.configs.recommended],
    languageOptions: { globals: globals.jest },
  },
  {
    files: ['apps/console/src/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
  },
  restrictImports(['apps/**'], { regex: '/libs/', message: THROUGH_INDEX.message }),
  restrictImports(['libs/**'], THROUGH_INDEX, NO_APPS),
  restrictImports(['apps/console/**'], {
    regex: '^#(?!(client|json)$)|/libs/',
    message: 'The console uses only the REST API, through #client.',
  }),
  coreImports,
);
