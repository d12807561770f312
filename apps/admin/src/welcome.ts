export interface Welcome {
  url: string;
  /** Set only on the start that made it. */
  newKey: string | undefined;
}

/** The shell works out the start time, so the line can be pasted at any moment. */
const REMINDER =
  `{"handler":"msgJobHandler","payload":{"text":"The meeting starts in 15 minutes"},` +
  `"schedule":{"startTime":'$(($(date +%s) + 905))',"before":"15m"}}`;

export function welcome({ url, newKey }: Welcome): string {
  const curl = `curl -s -H "Authorization: Bearer ${newKey ?? '$TMINUS_API_KEY'}"`;
  const lines = [
    '',
    `tminus is listening on ${url} (API reference: ${url}/docs)`,
    ...(newKey ? ['', `API key, shown only this once: ${newKey}`] : []),
    '',
    'To see a reminder fire 15 minutes before a meeting that starts in 15 minutes and 5 seconds:',
    '',
    `  ${curl} ${url}/api/v1/jobs -d '${REMINDER}' && sleep 6 && echo && ` +
      `${curl} '${url}/api/v1/runs?handler=msgJobHandler&limit=1'`,
    '',
  ];
  return `${lines.join('\n')}\n`;
}
