import { act, render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Shop } from './shop';

test('pays', async () => {
  render(<Shop />);
  await act(async () => userEvent.click(screen.getByText('Pay'))); // want "^note"
});
