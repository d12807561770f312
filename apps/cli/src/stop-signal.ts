import { isatty } from 'node:tty';

/** Gives the name of the first signal that asks this process to end. */
export function stopSignal(): Promise<string> {
  // The listeners stay, since npm passes on a Ctrl-C that the terminal has sent here as well.
  return new Promise((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
    // A terminal was closed. Node undoes what nohup has set, so away from one this ignores it.
    process.on('SIGHUP', [0, 1, 2].some(isatty) ? resolve : () => undefined);
  });
}
