import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';

test('takes a promise for its elements', async () => {
  for (const row of screen.findAllByRole('row')) row.focus(); // want "nothing waits"
  const [first] = screen.findAllByRole('row'); // want "nothing waits"
  const [second] = await screen.findAllByRole('row');
  const pay = screen.findByText('Pay'); // want "nothing waits"
  await userEvent.click(pay);
  const later = screen.findByText('Paid');
  await userEvent.click(await later);
  names.map((name) => screen.findByText(name)); // want "nothing waits"
  await Promise.all(names.map((name) => screen.findByText(name)));
  for (const pending of [screen.findByText('Tea')]) await pending;
});
