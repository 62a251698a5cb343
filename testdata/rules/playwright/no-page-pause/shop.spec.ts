import { test } from '@playwright/test';
import { stock } from './shop';

test('loads', async ({ page }) => {
  await page.pause(); // want "stops a headed run"
  if (process.env.DEBUG) await page.pause();
  stock.pause();
});
