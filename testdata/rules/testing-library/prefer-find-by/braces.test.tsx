import { render, screen, waitFor } from '@testing-library/react';

test('opens', async () => {
  let dialog;
  await waitFor(() => { screen.getByRole('dialog'); }); // want "longer way to write `findByRole`"
  await waitFor(() => { screen.queryByRole('dialog'); }); // want "returns at once"
  await waitFor(() => { dialog = screen.getByRole('dialog'); });
  await waitFor(() => { if (isOpen) screen.getByRole('dialog'); });
  await waitFor(() => { screen.getByRole('dialog'); screen.getByRole('form'); });
});
