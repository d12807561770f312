import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findBrowser } from '../../scripts/find-browser.cjs';

/** A page lives for seconds, and gains nothing from optimised code or a small heap. */
const SHORT_LIFE = [
  '--no-opt',
  '--no-maglev',
  '--no-flush-bytecode',
  '--single-threaded-gc',
  '--no-incremental-marking',
  '--no-memory-reducer',
  '--min-semi-space-size=64',
  '--initial-old-space-size=512',
];

function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error('Found no Chromium: install it, or set CHROMIUM_PATH');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-pings',
      `--js-flags=${SHORT_LIFE.join(' ')}`,
      // Without a graphics card, Chromium would emulate one, at great cost.
      '--disable-gpu',
      '--disable-software-rasterizer',
    ],
  });
}

/**
 * Gives a function that opens a page with no cookies and nothing stored. A test fails if one of its
 * pages throws, breaks the content security policy, or asks for anything outside these addresses.
 *
 * A new profile takes as long as a short test, so a test's first page is the same one each time,
 * unless it has options.
 */
export function useChromium(origin: () => string, ...others: (() => string)[]) {
  let browser: Browser;
  let usual: Page | undefined;
  let isUsualTaken = false;
  let faults: string[] = [];
  beforeAll(async () => (browser = await launchBrowser()));
  afterAll(() => browser?.close());
  afterEach(async () => {
    const others = browser.contexts().filter((context) => context !== usual?.context());
    await Promise.all(others.map((context) => context.close()));
    if (isUsualTaken) await reset(usual);
    isUsualTaken = false;
    const found = faults;
    faults = [];
    expect(found).toEqual([]);
  });

  async function newPage(options?: BrowserContextOptions): Promise<Page> {
    const page = await browser.newPage({
      baseURL: origin(),
      locale: 'en-US',
      timezoneId: 'Asia/Shanghai',
      reducedMotion: 'reduce',
      ...options,
    });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (/Content Security Policy/i.test(message.text())) faults.push(message.text());
    });
    page.on('request', (request) => {
      // The browser draws its own date picker with data: images.
      const url = request.url();
      const isAllowed = [origin, ...others].some((allowed) =>
        `${url}/`.startsWith(`${allowed()}/`),
      );
      if (!isAllowed && !url.startsWith('data:')) faults.push(url);
    });
    return page;
  }

  return async (options: BrowserContextOptions = {}): Promise<Page> => {
    if (isUsualTaken || Object.keys(options).length > 0) return newPage(options);
    isUsualTaken = true;
    return (usual ??= await newPage());
  };
}

async function reset(page: Page): Promise<void> {
  if (page.url() === 'about:blank') return;
  await page.evaluate('localStorage.clear(); sessionStorage.clear()');
  await page.goto('about:blank');
  await page.unrouteAll();
  await page.context().clearCookies();
}
