import type { BrowserContextOptions, Page } from 'playwright-core';
import { useChromium } from './chromium';
import { useTminus } from './cluster';

export const PASSWORD = 'a password for tests';

/** A tminus, and a browser for its console. */
export function useConsole() {
  const cluster = useTminus({ env: { TMINUS_ADMIN_PASSWORD: PASSWORD } });
  const openPage = useChromium(() => cluster.api.url);

  /** Opens `path` for a user who has logged in. */
  async function visit(
    path: string,
    { as = 'admin', ...options }: BrowserContextOptions & { as?: string } = {},
  ): Promise<Page> {
    const page = await openPage(options);
    const data = { name: as, password: PASSWORD };
    await page.request.post('/api/v1/session', { data, failOnStatusCode: true });
    await page.goto(path);
    await page.getByRole('banner').first().waitFor();
    return page;
  }

  return { cluster, openPage, visit };
}

/** Fills in the login form that the page shows. */
export async function logIn(page: Page, name = 'admin', password = PASSWORD): Promise<void> {
  await page.locator('[autocomplete=username]').fill(name);
  await page.locator('[autocomplete=current-password]').fill(password);
  await page.keyboard.press('Enter');
}
