import { test } from '@playwright/test';

test('pays', async ({ page }) => {
  await page.getByText('Pay').click({ force: true }); // want "could not reach"
  await page.getByText('Pay').click({ force: false });
  await page.getByText('Pay').click();
});
