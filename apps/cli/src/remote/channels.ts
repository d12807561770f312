import type { Command } from 'commander';
import type { Channel, ChannelSettings } from '#sdk/client';
import { collect, readRate } from './options';
import { readText } from './read-text';
import { FAILURE_EXIT_CODE, remote } from './remote-command';
import { details, rateText, table } from './text';

const EXAMPLE = `
A setting that is not given stays as it is, unless the type changes. Other users of this machine can
see a command's options, so give secrets through --file. Example:
  echo '{"password": "..."}' | tminus channels put mail --type email --host smtp.example.com \\
    --user robot --from robot@example.com --file -`;

export function addChannelCommands(channels: Command): void {
  remote(channels.command('list').description('list channels'), async ({ tminus, print }) => {
    const page = await tminus.channels.list();
    print(page, table(page, { NAME: 'name', TYPE: 'type', UPDATED: 'updatedAt' }));
  });

  const onChannel = (name: string, description: string): Command =>
    channels.command(name).description(description).argument('<name>', "the channel's name");
  const get = onChannel('get', 'show a channel, with its secrets hidden').alias('show');
  remote(get, async ({ tminus, subject, print }) => {
    const channel = await tminus.channels.get(subject);
    print(channel, channelDetails(channel));
  });
  addPut(onChannel('put', 'create a channel, or change it'));
  remote(onChannel('remove', 'remove a channel'), async ({ tminus, subject, print }) => {
    print(await tminus.channels.remove(subject), `Removed channel ${subject}`);
  });

  const test = onChannel('test', 'send a message now; exit with 1 unless it is accepted')
    .option('--to <address>', 'email: a recipient; may be repeated', collect)
    .option('--subject <text>', 'of the message')
    .option('--text <text>', 'of the message');
  remote(test, async ({ tminus, subject, options, print }) => {
    const result = await tminus.channels.test(subject, options);
    print(result, result.delivered ? 'Delivered' : `Not delivered: ${result.error}`);
    if (!result.delivered) process.exitCode = FAILURE_EXIT_CODE;
  });
}

function addPut(command: Command): void {
  command
    .option('--type <type>', 'email, slack, dingtalk, wecom, feishu or webhook')
    .option('--file <file>', 'settings as JSON, as the API takes them; - reads standard input')
    .option('--post-to <url>', 'all but email: where to post')
    .option('--host <host>', 'email: the SMTP server')
    .option('--port <port>', 'email: its port')
    .option('--security <mode>', 'email: tls, starttls or none')
    .option('--user <name>', 'email: who logs in')
    .option('--from <address>', 'email: the sender')
    .option('--to <address>', 'email: a default recipient; may be repeated', collect)
    .option('--connections <count>', 'messages at one time')
    .option('--rate <count/period>', 'messages in a period: 20/1m', readRate)
    .addHelpText('after', EXAMPLE);

  type Options = Partial<ChannelSettings> & { file?: string; postTo?: string };
  remote<Options>(command, async ({ tminus, subject, options, print }) => {
    const { file, postTo, ...flags } = options;
    const given = {
      ...(file && (await readSettings(file))),
      ...flags,
      ...(postTo && { url: postTo }),
    };
    const stored = (await tminus.channels.list()).items.find(({ name }) => name === subject);
    const isSameType = stored && (given.type?.toLowerCase() ?? stored.type) === stored.type;
    const settings = { ...(isSameType && settingsOf(stored)), ...given } as ChannelSettings;
    const expected = stored ? { ifVersion: stored.version } : { ifAbsent: true };
    const channel = await tminus.channels.put(subject, settings, expected);
    print(channel, channelDetails(channel));
  });
}

async function readSettings(file: string): Promise<Partial<ChannelSettings>> {
  const text = await readText(file);
  try {
    return JSON.parse(text) as Partial<ChannelSettings>;
  } catch {
    // The parser's message quotes the text, which holds secrets.
    throw new Error(`--file: ${file} is not JSON`);
  }
}

function settingsOf(channel: Channel): ChannelSettings {
  const { type, url, secret, headers, host, port, security, user, password, from, to } = channel;
  const { connections, rate } = channel;
  return {
    type,
    url,
    secret,
    headers,
    host,
    port,
    security,
    user,
    password,
    from,
    to,
    connections,
    rate,
  };
}

function channelDetails(channel: Channel): string {
  return details({
    Channel: channel.name,
    Type: channel.type,
    URL: channel.url,
    Server: channel.host && `${channel.host}:${channel.port} (${channel.security})`,
    User: channel.user,
    From: channel.from,
    To: channel.to?.join(', ') || null,
    Connections: channel.connections,
    Rate: rateText(channel.rate),
  });
}
