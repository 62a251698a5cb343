import { expect, test } from '@playwright/test';

test('has matchers of the same names', async ({ page }) => {
  await expect(page.getByRole('button')).not.toBeDisabled();
});
