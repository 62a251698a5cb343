import { fireEvent, render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  screen.getByText('Lamp'); // want "stands alone"
  await screen.findByText('Pay'); // want "stands alone"
  fireEvent.click(screen.getByText('Pay'));
  expect(screen.getByText('Paid')).toBeTruthy();
});
