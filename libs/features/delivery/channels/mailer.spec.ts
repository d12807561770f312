import { useSmtpReceiver } from '../../../../test/support/smtp-receiver';
import { Mailer } from './mailer';

const [before, after] = [useSmtpReceiver(), useSmtpReceiver()];
const mailer = new Mailer();
afterAll(() => mailer.onApplicationShutdown());

function send(server, ...to: string[]) {
  const channel = { ...server.channel, name: 'mail', security: 'none', connections: 1 };
  const wordsFor = () => ({ subject: 'Hello', text: 'Hello' });
  const message = { to, wordsFor, dueAt: new Date(), event: null, extra: {} };
  const { signal } = new AbortController();
  return mailer.send(channel, message, { id: '1', group: 'default', reached: [], signal });
}

it('finishes the messages that are under way when their channel changes', async () => {
  await Promise.all([
    send(before, 'ann@example.com', 'bob@example.com'),
    send(before, 'cy@example.com'),
    send(after, 'di@example.com'),
  ]);

  const recipients = ({ mails }) => mails.flatMap(({ to }) => to).sort();
  expect(recipients(before)).toEqual(['ann@example.com', 'bob@example.com', 'cy@example.com']);
  expect(recipients(after)).toEqual(['di@example.com']);
});
