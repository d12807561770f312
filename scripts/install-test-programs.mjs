// Installs the programs that only the tests need, if they are missing.
import { findBrowser } from './find-browser.cjs';
import { findProgram, install } from './programs.mjs';

if (!findProgram('redis-server')) {
  install('Redis', { apt: 'redis-server', brew: 'redis', conda: 'redis-server' });
}
if (!findProgram('openssl')) {
  install('OpenSSL', { apt: 'openssl', brew: 'openssl', conda: 'openssl' });
}
if (!findProgram('python3')) {
  // Without it only the test of the Python worker fails.
  install('Python', { apt: 'python3', brew: 'python', conda: 'python' }, { isOptional: true });
}
if (!findProgram('pgbouncer')) {
  // conda-forge has none. Without it only the tests of poolers fail.
  install('PgBouncer', { apt: 'pgbouncer', brew: 'pgbouncer' }, { isOptional: true });
}
if (!findProgram('nginx')) {
  // Without it only the tests behind a proxy fail.
  install('nginx', { apt: 'nginx-light', brew: 'nginx', conda: 'nginx' }, { isOptional: true });
}
if (!findBrowser()) {
  // Without it the console's tests fail, and say why, but all the others can still run.
  install(
    'Chromium',
    { apt: 'chromium-headless-shell', brew: '--cask google-chrome' },
    { isOptional: true },
  );
}
