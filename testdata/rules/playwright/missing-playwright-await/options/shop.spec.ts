import { expect, test } from '@playwright/test';

test('pays', async ({ page }) => {
  expect(page).toBePaid(); // want "`toBePaid`"
});
