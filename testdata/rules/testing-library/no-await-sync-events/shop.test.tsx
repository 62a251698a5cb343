import { fireEvent, render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Shop } from './shop';

test('opens', async () => {
  render(<Shop />);
  await fireEvent.click(screen.getByText('Lamp')); // want "returns no promise"
  await userEvent.click(screen.getByText('Lamp'));
  fireEvent.click(await screen.findByText('Pay'));
});
