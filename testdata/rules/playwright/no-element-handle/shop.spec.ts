import { test } from '@playwright/test';

test('lists', async ({ page }) => {
  await page.$$('li'); // want "goes stale"
  await page.locator('li').all();
});
