import { test } from '@playwright/test';

test('loads', async ({ page }) => {
  await page.goto('/', { waitUntil: 'networkidle' }); // want "a pause in the requests"
  await page.waitForLoadState('networkidle'); // want "a pause"
  await page.waitForLoadState();
  await page.reload({ waitUntil: 'load' });
});
