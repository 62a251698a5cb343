import { expect, test } from '@playwright/test';

test('tells what follows a wait', async ({ page }) => {
  await page.getByText('Poems').click();
  await page.waitForTimeout(500); // want "warning: .*before a step that waits by itself; wait for the state"
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.waitForTimeout(500); // want "note: .*turn animations off"
  await page.screenshot();
  await page.mouse.down();
  await page.waitForTimeout(500); // want "note: .*between two actions"
  await page.mouse.up();
  await page.waitForTimeout(500); // want "warning: .*slow machine"
  expect(page.url()).toContain('/poems');
});
