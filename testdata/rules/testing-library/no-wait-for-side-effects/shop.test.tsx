import { fireEvent, render, screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Shop, catalogue } from './shop';

test('pays', async () => {
  await waitFor(() => {
    render(<Shop />); // want "runs again on every retry"
    fireEvent.click(screen.getByText('Pay')); // want "runs again"
    expect(catalogue.paid).toBe(true);
  });
  await waitFor(() => { fireEvent.click(screen.getByText('Pay')); expect(catalogue.paid).toBe(true); }); // want "runs again"
  await waitFor(() => userEvent.click(screen.getByText('Close'))); // want "runs again"
  await waitFor(() => expect(catalogue.paid).toBe(true)).then(() => fireEvent.click(screen.getByText('Close')));
});
