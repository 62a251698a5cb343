import { test } from '@playwright/test';

test('leaves', async ({ page }) => {
  await page.waitForNavigation(); // want "misses a navigation"
  await page.waitForURL('/paid');
});
