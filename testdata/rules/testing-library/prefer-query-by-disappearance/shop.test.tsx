import { render, screen, waitForElementToBeRemoved, within } from '@testing-library/react';
import { Shop } from './shop';

test('loads', async () => {
  render(<Shop />);
  await waitForElementToBeRemoved(screen.getByText('Loading')); // want "already gone"
  await waitForElementToBeRemoved(() => {
    return screen.findByText('Loading'); // want "gives a promise"
  });
  await waitForElementToBeRemoved(() => within(screen.getByRole('list')).queryByText('Loading'));
});
