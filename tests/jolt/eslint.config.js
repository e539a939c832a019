import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig({
    files: ['**/*.ts'],
    extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
        curly: 'error',
        eqeqeq: 'error',
        'max-len': ['error', 120],
        '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
});
