import { readCrontab } from './crontab';

it('gives each line the variables and the comment above it', () => {
  const text = [
    '# m h  dom mon dow   command',
    '5 4 * * sun  first',
    'PATH = "/usr/bin:/bin"',
    "CRON_TZ='Asia/Tokyo'",
    '## Nightly backup',
    '\t0\t3  * * *\tA=1  backup "$HOME"  # kept',
    'CRON_TZ=',
    'TZ=Europe/Berlin',
    '#0 0 * * * off',
    '@daily last',
  ].join('\r\n');

  expect(readCrontab(text)).toEqual([
    { line: 2, cron: '5 4 * * sun', command: 'first', env: {} },
    {
      line: 6,
      cron: '0 3 * * *',
      timeZone: 'Asia/Tokyo',
      command: 'A=1  backup "$HOME"  # kept',
      env: { PATH: '/usr/bin:/bin' },
      description: 'Nightly backup',
    },
    {
      line: 10,
      cron: '@daily',
      command: 'last',
      env: { PATH: '/usr/bin:/bin', TZ: 'Europe/Berlin' },
    },
  ]);
});

it.each([
  [String.raw`date +\%F \$a`, { command: String.raw`date +%F \$a`, stdin: undefined }],
  [String.raw`mail ann%Hello,%50\% off`, { command: 'mail ann', stdin: 'Hello,\n50% off' }],
  [String.raw`echo \\%in`, { command: String.raw`echo \\`, stdin: 'in' }],
  ['-n backup -n', { command: 'backup -n' }],
  ['root -n -q backup', { command: 'backup', user: 'root' }],
  ['7z a backup', { command: '7z a backup', user: undefined }],
  ['root  cd / && run-parts', { command: 'cd / && run-parts', user: 'root' }],
])('reads the command %s', (command, read) => {
  expect(readCrontab(`0 0 * * * ${command}`)).toMatchObject([read]);
});

it.each([
  ['@reboot start', undefined, '@reboot is no time'],
  ['0 0 * * *', undefined, 'no command'],
  ['0 0 * * * ann', true, 'no command'],
  ['0 0 * * * /bin/backup now', true, "not a user's name"],
  ['0 0 9 * * * backup', undefined, 'more fields'],
  ['0 0 9 * * 1-5 backup', undefined, 'more fields'],
  ['export A=1', undefined, 'not five fields'],
])('does not take %s', (line, hasUsers, fault) => {
  expect(readCrontab(line, hasUsers)).toMatchObject([{ fault: expect.stringContaining(fault) }]);
});
