const { rmSync } = require('node:fs');

module.exports = async function stopPostgres() {
  const { postgres, folder } = globalThis.testPostgres;
  await postgres.close();
  rmSync(folder, { recursive: true });
};
