import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findBrowser } from '../../scripts/find-browser.cjs';

function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error('Found no Chromium: install it, or set CHROMIUM_PATH');
  return chromium.launch({
    executablePath,
    args: ['--disable-background-networking', '--disable-component-update', '--no-pings'],
  });
}

/**
 * Gives a function that opens a page in a profile of its own. A test fails if one of its pages
 * throws, breaks the content security policy, or asks another origin for anything.
 */
export function useChromium(origin: () => string) {
  let browser: Browser;
  let faults: string[] = [];
  beforeAll(async () => (browser = await launchBrowser()));
  afterAll(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const found = faults;
    faults = [];
    expect(found).toEqual([]);
  });

  return async (options: BrowserContextOptions = {}): Promise<Page> => {
    const page = await browser.newPage({
      baseURL: origin(),
      locale: 'en-US',
      timezoneId: 'Asia/Shanghai',
      reducedMotion: 'reduce',
      ...options,
    });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (/Content Security Policy/i.test(message.text())) faults.push(message.text());
    });
    page.on('request', (request) => {
      // The browser draws its own date picker with data: images.
      const url = request.url();
      if (!url.startsWith(`${origin()}/`) && !url.startsWith('data:')) faults.push(url);
    });
    return page;
  };
}
