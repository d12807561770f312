import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readIcs } from './read-text';

const folder = mkdtempSync(join(tmpdir(), 'tminus-text-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(bytes: Buffer): Promise<string> {
  const path = join(folder, 'holidays.ics');
  writeFileSync(path, bytes);
  return readIcs(path);
}

it('joins a character that a fold has split', async () => {
  const bytes = Buffer.from('SUMMARY:补班');
  const folded = Buffer.concat([bytes.subarray(0, -1), Buffer.from('\r\n '), bytes.subarray(-1)]);
  expect(await read(folded)).toBe('SUMMARY:补班');
});

it('leaves other folds to the server, which knows when the spaces before them count', async () => {
  expect(await read(Buffer.from('UID:fol \r\n ded '))).toBe('UID:fol \r\n ded ');
});

it('reads what PowerShell writes', async () => {
  expect(await read(Buffer.from('\ufeffSUMMARY:补班', 'utf16le'))).toBe('SUMMARY:补班');
});

it('refuses GBK, in which a make-up day would pass for a holiday', () =>
  expect(read(Buffer.from('b2b9b0e0', 'hex'))).rejects.toThrow('is not UTF-8 text'));
