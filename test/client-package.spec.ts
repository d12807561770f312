import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { TSC } from '../scripts/project.mjs';
import { useEngine } from './support/engine';
import { recipeCode } from './support/recipes';

const engine = useEngine();
const scratch = mkdtempSync(join(tmpdir(), 'tminus-client-'));
/** Has tminus-client and nothing else. */
const bare = join(scratch, 'bare');
/** Also has tminus, Nest and Zod. */
const full = join(scratch, 'full');
let compilerErrors: string;

const manifestIn = (folder: string) =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

async function node(cwd: string, ...args: string[]): Promise<string> {
  const env = { TMINUS_URL: engine.api.url, TMINUS_API_KEY: engine.api.key };
  return (await promisify(execFile)(process.execPath, args, { cwd, env })).stdout;
}

beforeAll(async () => {
  const offline = ['--offline', '--no-audit', '--no-fund', '--install-links'];
  const light = resolve('packages/tminus-client');
  await promisify(execFile)('npm', ['install', '--prefix', bare, ...offline, light]);

  for (const folder of [bare, 'test/fixtures/sdk-user']) cpSync(folder, full, { recursive: true });
  const [recipe] = recipeCode('Check payloads when compiling and when running');
  const client = "declare const tminus: import('tminus/client').TminusClient;";
  writeFileSync(join(full, 'recipe.mts'), recipe + client);
  symlinkSync(resolve('.'), join(full, 'node_modules/tminus'));
  for (const name of ['@nestjs', '@types', 'zod']) {
    symlinkSync(resolve('node_modules', name), join(full, 'node_modules', name));
  }
  compilerErrors = await node(full, TSC).catch((error) => error.stdout || error.message);
}, 300_000);

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

it('compiles what fits the map of payloads, and only that, and anything without one', () => {
  expect(compilerErrors).toBe('');
});

it('installs as one package of under 1 MB, with no script', () => {
  const modules = join(bare, 'node_modules');
  const files = readdirSync(modules, { recursive: true }).map((name) => join(modules, `${name}`));
  const manifest = manifestIn(join(modules, 'tminus-client'));

  expect(readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['tminus-client']);
  expect(files.reduce((bytes, file) => bytes + statSync(file).size, 0)).toBeLessThan(1_000_000);
  expect(manifest.scripts).toBeUndefined();
  expect(manifest.version).toBe(manifestIn('.').version);
});

it('runs plain functions from ESM, and lets the process end once the worker has stopped', async () => {
  cpSync(join(full, 'worker.mjs'), join(bare, 'worker.mjs'));
  expect(await node(bare, 'worker.mjs')).toBe('42 true\n');
});

it("runs a Nest app's handlers from CommonJS", async () => {
  expect(await node(full, 'app.cjs')).toBe('Hello, Li of default\n');
});
