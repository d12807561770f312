import { Command } from 'commander';
import { addRemoteCommands } from '../../apps/cli/src/remote';
import type { Api } from './api';

/** Runs a remote `tminus` command in this process. Gives what it printed, with its error if any. */
export async function runCommand({ url, key }: Api, ...args: string[]) {
  const program = new Command('tminus').exitOverride();
  addRemoteCommands(program);
  let output = '';
  const replaced = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((output += text))),
    vi.spyOn(process.stdout, 'on').mockReturnThis(),
  ];
  const { isTTY } = process.stdout;
  Object.assign(process.stdout, { isTTY: false });
  Object.assign(process.env, { TMINUS_URL: url, TMINUS_API_KEY: key });
  try {
    await program.parseAsync(args, { from: 'user' });
    return { output, failed: Boolean(process.exitCode) };
  } catch (error) {
    return { output: output + error.message, failed: true };
  } finally {
    for (const spy of replaced) spy.mockRestore();
    Object.assign(process.stdout, { isTTY });
    delete process.env.TMINUS_URL;
    delete process.env.TMINUS_API_KEY;
    process.exitCode = undefined;
  }
}
