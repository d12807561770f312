// Prints the SQL that would take the database at DATABASE_URL to the models in prisma/, and exits
// with 2 if there is any. It runs Prisma's schema engine as WebAssembly, so it downloads nothing.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';
import { root } from './project.mjs';

const TEXT = 25;
const TEXT_ARRAY = 1009;
/** The driver adapter knows none of the catalog's "char", "char"[] and name[], so they pass as text. */
const CATALOG_TYPES = new Map([
  [18, TEXT],
  [1002, TEXT_ARRAY],
  [1003, TEXT_ARRAY],
]);

class CatalogPool extends pg.Pool {
  async query(config, values) {
    const getTypeParser = (type, format) =>
      config.types.getTypeParser(CATALOG_TYPES.get(type) ?? type, format);
    const result = await super.query({ ...config, types: { getTypeParser } }, values);
    for (const field of result.fields) {
      field.dataTypeID = CATALOG_TYPES.get(field.dataTypeID) ?? field.dataTypeID;
    }
    // The engine cannot read CHECK constraints through an adapter, and its models have none.
    if (result.fields.some(({ name }) => name === 'constraint_definition')) result.rows = [];
    return result;
  }
}

async function loadEngine() {
  globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: console.error };
  const glue = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const module = new WebAssembly.Module(readFileSync(new URL('schema_engine_bg.wasm', glue)));
  const { exports } = await WebAssembly.instantiate(module, { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(exports);
  exports.__wbindgen_start();
  return bindings.SchemaEngine;
}

const folder = join(root, 'prisma');
const files = readdirSync(folder)
  .filter((name) => name.endsWith('.prisma'))
  .map((name) => ({ path: name, content: readFileSync(join(folder, name), 'utf8') }));

const pool = new CatalogPool({ connectionString: process.env.DATABASE_URL });
const SchemaEngine = await loadEngine();
const engine = await SchemaEngine.new(
  { datamodels: files.map(({ path, content }) => [path, content]) },
  () => {},
  bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool, { schema: 'tminus' })),
);
const difference = await engine.diff({
  from: { tag: 'schemaDatasource', files, configDir: folder },
  to: { tag: 'schemaDatamodel', files },
  filters: { externalTables: [], externalEnums: [] },
  script: true,
  exitCode: true,
});
await pool.end();
process.stdout.write(difference.stdout ?? '');
process.exitCode = difference.exitCode;
