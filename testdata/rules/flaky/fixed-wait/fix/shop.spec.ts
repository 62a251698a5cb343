import { expect, test } from '@playwright/test';

test('pays', async ({ page }) => {
  await page.waitForTimeout(500); // want "a fixed 500ms"
  await expect(page.getByRole('status')).toHaveText('Paid');
  await page.waitForTimeout(500); // want "a fixed 500ms"
  await expect(page.getByRole('alert')).toBeHidden();
});
