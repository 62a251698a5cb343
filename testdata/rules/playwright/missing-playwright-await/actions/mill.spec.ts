import { test } from 'mill-e2e-kit';

const choose = (page, grain) => (grain ? page.getByText(grain).click() : page.reload());

test('orders', async ({ page }) => {
  page.goto('/mill'); // want "warning: nothing waits for `goto`"
  page.keyboard.press('Enter'); // want "warning: "
  choose(page, 'Rye'); // want "warning: nothing waits for `choose`"
  await choose(page, 'Rye');
  page.getByText('Prices').click(); // want "note: "
  await page.waitForEvent('download');
  void page.reload();
  new Array(3).fill(0);
});
