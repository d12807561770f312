import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { joinFoldedCharacters } from '#platform/ics';

const MAX_BYTES = 16 * 1024 * 1024;

/** Reads a file, or standard input for `-`. */
export async function readText(path: string): Promise<string> {
  return decode(path, await readBytes(path));
}

/** The same for iCalendar. */
export async function readIcs(path: string): Promise<string> {
  const bytes = await readBytes(path);
  return decode(path, isUtf16(bytes) ? bytes : joinFoldedCharacters(bytes));
}

async function readBytes(path: string): Promise<Buffer> {
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path));
  if (bytes.length > MAX_BYTES) throw new Error(`${path} is larger than ${MAX_BYTES >> 20} MiB`);
  return bytes;
}

/** Windows PowerShell writes UTF-16, with a mark. */
function isUtf16(bytes: Buffer): boolean {
  return bytes[0] === 0xff && bytes[1] === 0xfe;
}

function decode(path: string, bytes: Buffer): string {
  try {
    return new TextDecoder(isUtf16(bytes) ? 'utf-16le' : 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text; convert it, as with iconv`);
  }
}
