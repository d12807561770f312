import { Api } from './api';

/** Calls the API as a browser does: with no key, and with the cookies that it has been given. */
export class Browser extends Api {
  constructor(
    url: string,
    readonly cookies = new Map<string, string>(),
  ) {
    super(url, '');
  }

  override async send(method: string, path: string, body?: unknown, headers = {}) {
    const cookie = Array.from(this.cookies, (pair) => pair.join('=')).join('; ');
    const answer = await super.send(method, path, body, { authorization: '', cookie, ...headers });
    for (const line of answer.headers.getSetCookie()) {
      const [, name, value] = /^(\w+)=([^;]*)/.exec(line);
      this.cookies.set(name, value);
    }
    return answer;
  }

  async logIn(name: string, password: string): Promise<this> {
    await this.post('/session', { name, password });
    return this;
  }
}
