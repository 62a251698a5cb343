import { expect, test } from '@playwright/test';

class Basket {
  constructor(readonly page) {}
  async open() { await this.page.goto('/basket'); }
  async isEmpty() { await expect(this.page.getByRole('row')).toHaveCount(0); }
}

test('asserts through a page object', async ({ page }) => {
  const basket = new Basket(page);
  basket.open();
  basket.isEmpty(); // want "nothing waits for `basket.isEmpty`"
  await basket.isEmpty();
});

test('takes a promise for its answer', async ({ page }) => {
  const pay = page.getByRole('button');
  expect(pay.isVisible()).toBeTruthy(); // want "in place of its answer"
  if (pay.isEnabled()) await pay.click(); // want "in place of its answer"
  await expect(pay.isVisible()).resolves.toBe(true);
  await expect.poll(() => pay.count()).toBe(1);
  await pay.evaluate((button) => (button.getAttribute('type') ? 1 : 0));
  if (orders.count()) await pay.click();
});
