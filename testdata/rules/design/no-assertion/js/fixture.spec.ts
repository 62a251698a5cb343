import { test } from '@playwright/test';

test('should save the address', async ({ signedIn }) => { // want "note: .*checks nothing"
  await signedIn.getByRole('button').click();
});
