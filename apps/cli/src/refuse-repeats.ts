import type { Command } from 'commander';

/** Commander keeps only the last value of an option that does not collect them in a list. */
export function refuseRepeats(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1 && !Array.isArray(command.getOptionValue(option.attributeName()))) {
        command.error(`error: option '${option.flags}' can be given only once`);
      }
    });
  }
}
