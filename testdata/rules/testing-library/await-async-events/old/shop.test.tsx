import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Shop } from './shop';

test('clicks at once', async () => {
  render(<Shop />);
  userEvent.click(screen.getByText('Lamp'));
});
