import { fireEvent, render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('pays', async () => {
  render(<Shop />);
  fireEvent.click(screen.findByText('Pay')); // want "gets a promise"
  const close = screen.findByText('Close');
  fireEvent.click(close); // want "gets a promise"
  const lamp = await screen.findByText('Lamp');
  fireEvent.click(lamp);
});
