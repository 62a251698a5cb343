import { render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  expect(screen.getByText('Lamp')).toBeInTheDocument(); // want "adds nothing"
  expect(await screen.findByText('Pay')).not.toBeNull(); // want "adds nothing"
  expect(screen.queryByText('Lamp')).toBeInTheDocument();
  expect(screen.getAllByRole('row')[3]).toBeTruthy();
  expect(screen.getByText('Pay')).toBeDisabled();
});
