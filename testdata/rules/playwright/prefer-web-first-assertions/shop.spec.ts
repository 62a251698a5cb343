import { expect, test } from '@playwright/test';

test('pays', async ({ page }) => {
  const status = page.getByRole('status');
  expect(await status.isVisible()).toBe(false); // want "`isVisible` reads the page once"
  expect(await status.isChecked(), 'ticked').not.toBeTruthy(); // want "`isChecked`"
  expect(await page.textContent('h1')).toContain('Paid'); // want "`textContent`"
  await expect(await status.innerText()).toMatch(/paid/); // want "`innerText`"
  expect(await page.innerHTML('h1')).toBe('<b>Paid</b>'); // want "`innerHTML`"
  expect(await status.innerHTML()).toContain('<b>'); // want "`innerHTML`"
  expect(await page.getAttribute('a', 'href')).not.toEqual('/cart'); // want "`getAttribute`"
  const name = await page.getByLabel('Name').inputValue();
  expect(name).toBe('Ines'); // want "`inputValue`"
  const handle = await page.$('h1');
  expect(await handle.textContent()).toBe('Paid'); // want "`textContent`"
});

test('compares two moments', async ({ page }) => {
  const before = await page.textContent('h1');
  await page.reload();
  expect(before).toBe('Cart');
  await expect(page.locator('h1')).toHaveText(before);
  await expect(async () => {
    expect(await page.isVisible('h2')).toBe(true);
  }).toPass();
});
