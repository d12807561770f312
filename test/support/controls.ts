/** Finds the console's controls as a person does: by their roles and their labels. */
import type { Page } from 'playwright-core';

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });
export const field = (page: Page, name: string) =>
  page.getByLabel(new RegExp(`^${name}( \\*)?$`)).and(page.locator('input, textarea, select'));
export const section = (page: Page, name: string) =>
  page.getByRole('region', { name, exact: true });
export const rowOf = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });

/** A dialog takes the focus a moment after it opens, which would send keys to the wrong place. */
export async function openDialog(page: Page, name: string) {
  await button(page, name).click();
  await page.locator('[role=dialog]:focus-within').waitFor();
}

export async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

export async function submitDialog(page: Page, name: string) {
  await page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}
