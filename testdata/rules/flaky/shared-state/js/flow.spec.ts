import { expect, test } from '@playwright/test';

test.describe.configure({ mode: 'serial' });

let url: string;

test('creates', async ({ page }) => {
  url = page.url();
});

test('opens', async ({ page }) => {
  await expect(page).toHaveURL(url);
});
