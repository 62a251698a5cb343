import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Shop } from './shop';

test('pays', async () => {
  render(<Shop />);
  await userEvent.click(screen.getByText('Pay')); // want "a session of its own"
  const user = userEvent.setup();
  await user.tab();
});
