import { render, screen, waitFor, within } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  const { getByRole } = render(<Shop />);
  const list = await waitFor(() => getByRole('list')); // want "a longer way to write `findByRole`"
  await waitFor(() => screen.getAllByText('Lamp'), { timeout: 3000 }); // want "`findAllByText`"
  await waitFor(() => screen.queryByText('Pay')); // want "returns at once"
  await waitFor(() => expect(screen.getByText('Paid')).toBeInTheDocument()); // want "a longer way"
  await waitFor(async () => { // want "waits by itself"
    const receipt = await screen.findByText('Receipt');
    expect(receipt).toBeInTheDocument();
  });
  await waitFor(() => expect(screen.getByText('Pay')).toBeDisabled());
  await waitFor(() => expect(screen.queryByText('Pay')).not.toBeInTheDocument());
  await waitFor(() => within(screen.getByRole('dialog')).getByText('Close'));
  expect(list).toBeVisible();
});
