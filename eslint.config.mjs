import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What of ours each part may import. Apps may import all of it. */
const LAYERS = {
  'libs/schedule': [],
  'libs/platform': ['schedule', 'platform/'],
  'libs/engine': ['schedule', 'platform/'],
  'libs/features': ['schedule', 'platform/', 'engine', 'features/'],
  'libs/sdk': ['schedule', 'platform/', 'engine', 'features/', 'sdk/'],
  'apps/console': ['sdk/client', 'platform/json'],
};

const THROUGH_INDEX = {
  regex: String.raw`^(\.\./)+(libs|engine|schedule|platform|features|sdk)/`,
  message: 'Import a library by its #name, which leads to its index.ts.',
};
const NO_APPS = { regex: '/apps/', message: 'Libraries do not import apps.' };

function restrictImports(folder, ...patterns) {
  return {
    files: [`${folder}/**`],
    ignores: ['**/*.spec.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

const layerImports = Object.entries(LAYERS).map(([folder, allowed]) =>
  restrictImports(folder, THROUGH_INDEX, NO_APPS, {
    regex: `^#(?!${allowed.join('|') || '$'})`,
    message: `${folder} may import only: ${allowed.join(', ') || 'nothing of ours'}.`,
  }),
);

export default defineConfig(
  { ignores: ['**/dist', '**/generated', '.tminus', '.tools', 'bench/.node'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{apps/*/src,libs}/**/*.{ts,tsx}'],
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
      // Large packages are loaded when they are first needed; our own code is always imported.
      '@typescript-eslint/no-require-imports': ['error', { allow: ['^[@a-z]'] }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowNullish: true, allowAny: false },
      ],
    },
  },
  {
    // `@Route` states what a route returns, and the compiler checks the method against it.
    files: ['**/*.controller.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': 'off' },
  },
  {
    files: ['**/*.spec.ts', '{test,bench,examples}/**/*.ts'],
    extends: [tseslint.configs.recommended],
    languageOptions: { globals: globals.vitest },
  },
  {
    files: ['apps/console/src/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
  },
  restrictImports('apps', THROUGH_INDEX),
  layerImports,
  // The test kit runs the apps in its own process.
  restrictImports('libs/sdk/testing', THROUGH_INDEX),
);
