import { expect, test } from '@playwright/test';
import { database } from 'some-client';

test('counts', async ({ page }) => {
  expect(await page.getByRole('row').count()).toBe(2); // want "`count` reads the page once"
  expect(await page.getByRole('row').count()).toBeGreaterThan(2);
  expect(await page.getByRole('row').count()).toBeTruthy();
  expect(await database.orders.count()).toBe(2);
  expect(await orders.count()).toBe(2);
  const total = await page.getByRole('status').textContent();
  expect.soft(total).toBe('2'); // want "`textContent` reads the page once"
});
