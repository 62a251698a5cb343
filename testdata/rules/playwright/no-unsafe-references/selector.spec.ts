import { test } from '@playwright/test';

test('reads the rows', async ({ page }) => {
  const limit = 3;
  await page.$$eval('tr', (rows) => rows.slice(limit)); // want "`limit` does not exist in the browser"
  await page.$$eval('tr', (rows, limit) => rows.slice(limit), limit);
});
