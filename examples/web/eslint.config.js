import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default defineConfig({
    files: ['**/*.ts'],
    extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
        curly: 'error',
        eqeqeq: 'error',
        'max-len': ['error', 120],
        'no-restricted-properties': ['error', ...markup.map((property) => ({ property, message: 'Text stays text.' }))],
        '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
        '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
});
