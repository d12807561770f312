import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here('.'),
  resolve: { alias: [{ find: /^#([a-z-]+)$/, replacement: here('../../libs/$1/src/index.ts') }] },
  // The admin puts a fresh nonce in its place each time it serves the page.
  html: { cspNonce: 'CSP_NONCE' },
  build: {
    outDir: here('../../dist/console'),
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    // The libraries mark their modules for React on a server, which the console does not use.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/api': 'http://127.0.0.1:8080' } },
});
