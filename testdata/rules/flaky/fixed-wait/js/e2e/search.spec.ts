import { Catalogue, test } from './catalogue';

test('follows fixtures into page objects', async ({ catalogue, page }) => {
  await catalogue.search('poems'); // want "warning: `catalogue.search` waits a fixed 300ms among its other steps.*toBeVisible"
  await catalogue.search('plays'); // want "note"
  await catalogue.closeBanner();
  await page.clock.install();
  await test.step('again', async () => {
    await new Catalogue(page).settle(); // want "warning: `settle` waits a fixed 300ms"
  });
});
