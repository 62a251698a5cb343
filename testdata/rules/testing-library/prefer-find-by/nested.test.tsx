import { screen, waitFor, within } from '@testing-library/react';

test('waits twice', async () => {
  await waitFor(() => screen.findByText('Paid')); // want "two timeouts compete"
  await waitFor(() => within(screen.getByRole('dialog')).findByText('Paid'));
});
