import { render, screen, waitFor } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  await waitFor(() => screen.getByRole('list')); // want "a longer way"
  await waitFor(() => screen.getByText('Lamp')); // want "a longer way"
});
