import { test } from '@playwright/test';

test('loads', async ({ page }) => {
  await page.waitForSelector('h1'); // want "repeats the wait"
  await page.locator('h1').waitFor();
});
