import { expect, test } from '@playwright/test';

test('pays', async ({ page }) => {
  expect(page.getByRole('status')).not.toBeVisible(); // want "nothing waits for `toBeVisible`"
  expect.soft(page).toHaveURL('/paid'); // want "`toHaveURL`"
  expect.poll(() => page.title()).toBe('Paid'); // want "`toBe`"
  test.step('close', async () => {}); // want "runs beside"
  page.waitForURL('/paid'); // want "goes on at once"
  const reply = page.waitForResponse('/api/pay');
  await Promise.all([page.getByText('Pay').click(), expect(page).toHaveTitle('Paid')]);
  expect((await reply).status()).toBe(200);
});
