import { expect, test } from '@playwright/test';

test('lists the opening hours', async ({ page }) => {
  await page.waitForFunction(() => document.body.innerHTML.includes('Monday'));
  expect(await page.locator('main').innerHTML()).toContain('Monday'); // want "note: .*reads the page once"
  expect(await page.locator('main').innerHTML()).toContain('Friday'); // want "note: .*reads the page once"
  await page.getByRole('link', { name: 'Holidays' }).click();
  expect(await page.locator('main').innerHTML()).toContain('Closed'); // want "warning: .*reads the page once"
});
