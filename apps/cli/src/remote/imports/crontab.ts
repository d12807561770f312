/** Reads a crontab as Vixie cron and cronie do. Nothing in it is run or expanded. */

export interface CronLine {
  line: number;
  cron: string;
  /** From `CRON_TZ`. `TZ` is only for the command. */
  timeZone: string | undefined;
  user: string | undefined;
  command: string;
  /** What follows the first `%`. */
  stdin: string | undefined;
  env: Record<string, string>;
  /** The comment just above it. */
  description: string | undefined;
}

export interface BadLine {
  line: number;
  fault: string;
}

const VARIABLE = /^(["']?)([A-Za-z_][^\s="']*)\1\s*=\s*(.*)$/;
/** In cronie, a leading minus keeps a line out of the log. */
const ENTRY = /^-?(@\S+|[\d*]\S*(?:\s+\S+){4})(?:\s+(.*))?$/;
/** Before a command, these turn off cron's mail and its log. */
const FLAGS = /^(?:-[nq]\s+)+/;
const USUAL_USERS = /^(?:root|www-data|nobody)\s/;
/** A schedule that is commented out, or the heading of the columns. */
const NO_DESCRIPTION = /^(?:[\d*@]|m\s+h\s|\||$)/;

/** `hasUsers` is for the system form. If it is not given, a line for `root` gives that away. */
export function readCrontab(text: string, hasUsers?: boolean): (CronLine | BadLine)[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isSystem = hasUsers ?? lines.some((line) => USUAL_USERS.test(ENTRY.exec(line)?.[2] ?? ''));
  const variables = new Map<string, string>();
  const entries: (CronLine | BadLine)[] = [];
  for (const [index, content] of lines.entries()) {
    if (content === '' || content.startsWith('#')) continue;
    const [, , name, value = ''] = VARIABLE.exec(content) ?? [];
    if (name) {
      variables.set(name, value.replace(/^(["'])(.*)\1$/, '$2'));
      continue;
    }
    const { CRON_TZ: zone, ...env } = Object.fromEntries(variables);
    const above = /^#+\s*(.*)/.exec(lines[index - 1] ?? '')?.[1] ?? '';
    const description = NO_DESCRIPTION.test(above) ? undefined : above.slice(0, 2000);
    const context = { timeZone: zone || undefined, env, description };
    entries.push({ line: index + 1, ...context, ...readEntry(content, isSystem) });
  }
  return entries;
}

function readEntry(
  content: string,
  hasUser: boolean,
): Pick<CronLine, 'cron' | 'user' | 'command' | 'stdin'> | Pick<BadLine, 'fault'> {
  const [, fields, rest = ''] = ENTRY.exec(content) ?? [];
  if (!fields) return { fault: 'it is not five fields and a command, a variable or a comment' };
  const cron = fields.replace(/\s+/g, ' ');
  if (/^@reboot$/i.test(cron)) {
    return { fault: '@reboot is no time; start the command with its machine, as with systemd' };
  }
  if (/^(?:[*?]|[\d*][\d*,/-]*[hms]?\s|[\d,-]+$)/.test(rest)) {
    return { fault: 'its schedule has more fields than cron reads' };
  }
  const [, user, text = ''] = hasUser ? (/^(\S*)\s*(.*)$/.exec(rest) ?? []) : ['', undefined, rest];
  if (user && !/^[\w.@:$-]+$/.test(user)) return { fault: `"${user}" is not a user's name` };

  // A backslash takes the next character with it, and stays unless that is a %.
  const [command = '', ...input] = text
    .replace(FLAGS, '')
    .replace(/\\.|%/g, (match) => (match === '%' ? '\n' : match === '\\%' ? '%' : match))
    .split('\n');
  if (command === '') return { fault: 'it has no command' };
  return { cron, user, command, stdin: input.length > 0 ? input.join('\n') : undefined };
}
