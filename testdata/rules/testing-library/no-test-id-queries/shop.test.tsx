import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  await screen.findAllByTestId('row'); // want "users cannot see"
  screen.getByText('Lamp');
  catalogue.getByTestId(7);
});
