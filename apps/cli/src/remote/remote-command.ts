import type { Command } from 'commander';
import { addressIn, TminusClient, TminusConnectionError } from '#sdk/client';
import { parseExact, stringifyJson } from '#platform/json';
import { refuseRepeats } from '../refuse-repeats';
import { printable } from './text';

export const FAILURE_EXIT_CODE = 1;
export const USAGE_EXIT_CODE = 2;
const NO_RESPONSE_EXIT_CODE = 3;

const HELP = `
The API key is read from TMINUS_API_KEY.
Exit codes: 0 done, 1 refused or failed, 2 wrong usage, 3 no answer from the server.`;

export interface Call<Options> {
  tminus: TminusClient;
  /** The command's argument, if it takes one. */
  subject: string;
  options: Options;
  /** Writes the response: as one line of JSON under `--json`, and otherwise as `text`. */
  print: (response: unknown, text: string) => void;
}

export function exitCodeOf(error: unknown): number {
  return error instanceof TminusConnectionError ? NO_RESPONSE_EXIT_CODE : FAILURE_EXIT_CODE;
}

/** Gives `command` the options that all remote commands share, and `act` as its action. */
export function remote<Options = object>(
  command: Command,
  act: (call: Call<Options>) => Promise<void>,
): void {
  command
    .option('--json', 'print the answer of the API as JSON')
    .option('--url <url>', 'the admin to ask (default: TMINUS_URL, else the local one)')
    .addHelpText('after', HELP)
    .action(async () => {
      const { json, url, ...options } = command.opts<{ json?: true; url?: string }>();
      const apiKey = process.env.TMINUS_API_KEY?.trim();
      if (!apiKey) command.error('error: set TMINUS_API_KEY to an API key');
      const tminus = new TminusClient({
        url: url ?? addressIn(process.env),
        apiKey,
        retries: 2,
        parseJson: parseExact,
      });
      // A reader such as `head` has seen enough.
      process.stdout.on('error', (error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') throw error;
        process.exit();
      });
      const print = (response: unknown, text: string): void => {
        process.stdout.write(`${json ? stringifyJson(response) : printable(text)}\n`);
      };
      await act({ tminus, subject: command.args[0] ?? '', options: options as Options, print });
    });
  refuseRepeats(command);
}
