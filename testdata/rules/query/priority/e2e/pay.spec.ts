import { test } from '@playwright/test'

test('pays', async ({ page }) => {
  await page.getByTestId('pay').click() // want "name: 'Pay now', exact: true"
  await page.locator('[data-testid="code"]').fill('1') // want "getByLabel.'Card code'"
  await page.getByTestId('nowhere').click() // want "note: "
  await page.getByTestId('spinner').waitFor()
  await page.locator('[data-testid="pay"] svg').hover()
})
