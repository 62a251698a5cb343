import { waitFor } from '@testing-library/react';

test('loads', async () => {
  await waitFor(() => {}); // want "waits for nothing"
  await waitFor(async function () { /* settle */ }); // want "waits for nothing"
  await waitFor(() => { expect(books).toHaveLength(3); });
  await waitFor(isLoaded);
});
