import { useSmtpReceiver } from '../../../../test/support/smtp-receiver';
import { Mailer } from './mailer';

const [before, after] = [useSmtpReceiver(), useSmtpReceiver()];
const mailer = new Mailer();
afterAll(() => mailer.onApplicationShutdown());

const send = (server, ...to: string[]) => sendWith({}, server, ...to);

function sendWith(fields, server, ...to: string[]) {
  const channel = { ...server.channel, name: 'mail', security: 'none', connections: 1 };
  const wordsFor = () => ({ subject: 'Hello', text: 'Hello' });
  const message = { to, wordsFor, dueAt: new Date(), event: null, extra: {}, ...fields };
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

it('names the charset of an attachment that was given as text', async () => {
  const attachments = [
    { filename: 'notes.txt', content: '请空腹' },
    { filename: 'list.csv', content: 'Müller', encoding: 'utf8' },
    { filename: 'page', content: 'é', contentType: 'text/html' },
    { filename: 'own.txt', content: 'a', contentType: 'text/plain; charset=us-ascii' },
    { filename: 'bytes.txt', content: '6Q==', encoding: 'base64' },
  ];
  await sendWith({ attachments }, after, 'eve@example.com');

  const [mail] = after.mailsTo('eve@example.com');
  expect(mail.attachments.map(({ headers }) => headers.get('content-type'))).toMatchObject([
    { value: 'text/plain', params: { charset: 'utf-8' } },
    { value: 'text/csv', params: { charset: 'utf-8' } },
    { value: 'text/html', params: { charset: 'utf-8' } },
    { value: 'text/plain', params: { charset: 'us-ascii' } },
    { value: 'text/plain', params: expect.not.objectContaining({ charset: 'utf-8' }) },
  ]);
});
