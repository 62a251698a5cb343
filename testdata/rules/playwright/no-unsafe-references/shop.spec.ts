import { test } from '@playwright/test';
import { stock } from './shop';

declare const shop: { open: boolean };

test('stores', async ({ page }) => {
  const key = 'cart';
  await page.evaluate(() => localStorage.getItem(key)); // want "`key` does not exist in the browser"
  await page.addInitScript(() => [1].map((size) => size + stock.size)); // want "`stock` does not exist"
  await page.evaluate((key) => localStorage.getItem(key), key);
  await page.evaluate(() => shop.open);
});
