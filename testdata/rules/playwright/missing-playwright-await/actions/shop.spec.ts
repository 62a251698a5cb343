import { test, expect } from '@playwright/test';

test('pays', async ({ page }) => {
  page.goto('/cart'); // want "nothing waits for `goto`"
  page.getByRole('button').click(); // want "nothing waits for `click`"
  await Promise.all([page.waitForURL('/paid'), page.getByText('Pay').click()]);
  new Array(3).fill(0);
  await page.evaluate(() => { document.querySelector('a').click(); });
  await expect(page).toHaveTitle('Paid');
});
