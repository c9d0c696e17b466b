// @ts-check
import js from '@eslint/js';
import hooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['build/', '**/*.gen.ts'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  // These files pass functions to page.evaluate(), which runs them in the browser.
  {
    files: ['UnitTests/Browser/**', 'UnitTests/Benchmarks/{inspector,page,report}.mjs'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Only a callback whose type its context declares may omit the return type.
      '@typescript-eslint/explicit-function-return-type': [
        'error',
        { allowHigherOrderFunctions: false, allowDirectConstAssertionInArrowFunctions: false },
      ],
      'max-lines-per-function': ['error', 70],
    },
  },
  {
    files: ['WebViewer/**/*.{ts,tsx}'],
    // The plugin's other rules are the preconditions of React Compiler, which Preact does not use.
    plugins: { 'react-hooks': { rules: hooks.rules } },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier, JSXIdentifier)[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML)$/]',
          message: 'Text from DICOM or from readers must not be parsed as HTML.',
        },
      ],
    },
  },
);
