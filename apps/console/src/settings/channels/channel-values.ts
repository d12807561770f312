/** How a channel becomes the texts of its form, and how those become a request. */
import type { Channel, ChannelSettings } from '#sdk/client';
import { fromJsonText, toJsonText } from '../../ui/json-text';
import { linesOf } from '../../ui/name-lists';
import { type Fields, unlessBlank } from '../../ui/use-fields';

export type Setting = Exclude<keyof ChannelSettings, 'type' | 'connections' | 'rate'>;
export type Limit = 'connections' | 'rateCount' | 'ratePer';
export type ChannelValues = Record<Setting | Limit | 'name' | 'type', string>;

const SETTINGS: Record<Channel['type'], Setting[]> = {
  email: ['host', 'port', 'security', 'from', 'user', 'password', 'to'],
  slack: ['url'],
  dingtalk: ['url', 'secret'],
  wecom: ['url'],
  feishu: ['url', 'secret'],
  webhook: ['url', 'secret', 'headers'],
};

export function settingsFor({ type }: ChannelValues): Setting[] {
  return SETTINGS[type as Channel['type']];
}

export function valuesOf(channel: Partial<Channel> = {}): ChannelValues {
  const { name = '', type = 'email', url = '', secret = '', host = '', security = '' } = channel;
  const { user = '', password = '', from = '', port = '', to = [], headers = null } = channel;
  const texts = { name, type, url, secret, host, security, user, password, from };
  const limits = {
    connections: String(channel.connections ?? ''),
    rateCount: String(channel.rate?.count ?? ''),
    ratePer: channel.rate?.per ?? '',
  };
  return {
    ...texts,
    ...limits,
    port: String(port),
    to: to.join('\n'),
    headers: toJsonText(headers),
  };
}

/** The API keeps a stored secret only for the server that it was given for. */
export function secretsToRetype({ initial, values, isChanged }: Fields<ChannelValues>): Setting[] {
  const losesEncryption = values.security === 'none' && isChanged('security');
  if (!isChanged('type', 'host', 'port') && !losesEncryption) return [];
  return (['url', 'secret', 'password'] as const).filter(
    (name) => initial[name] && !isChanged(name),
  );
}

function read(setting: Setting, text: string): unknown {
  if (setting === 'port') return Number(text);
  if (setting === 'to') return linesOf(text);
  return setting === 'headers' ? fromJsonText(text) : text;
}

function limitsOf({ connections, rateCount, ratePer }: ChannelValues): Partial<ChannelSettings> {
  return {
    ...(unlessBlank(connections) && { connections: Number(connections) }),
    ...(unlessBlank(rateCount + ratePer) && { rate: { count: Number(rateCount), per: ratePer } }),
  };
}

export function settingsOf(values: ChannelValues): ChannelSettings {
  const given = settingsFor(values).filter((setting) => unlessBlank(values[setting]));
  const settings = given.map((setting) => [setting, read(setting, values[setting])] as const);
  return {
    ...limitsOf(values),
    type: values.type as Channel['type'],
    ...Object.fromEntries(settings),
  };
}
