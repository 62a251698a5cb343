import { test } from '@playwright/test';

test.fixme('is declared so', async () => {}); // want "note: this test never runs"
test.describe.skip('a suite', () => {}); // want "never runs"

test('skips itself', async () => {
  test.skip(); // want "never runs"
});

test('skips on a condition', async ({ browserName }) => {
  test.skip(browserName === 'webkit', 'no clipboard');
  test.skip(({ isMobile }) => isMobile, 'no keyboard');
  if (process.env.CI) test.skip();
});
