import { render, screen, waitFor, waitForElementToBeRemoved } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('loads', async () => {
  render(<Shop />);
  waitFor(() => expect(catalogue.loaded).toBe(true)); // want "cannot fail the test"
  waitForElementToBeRemoved(screen.queryByRole('progressbar')); // want "cannot fail the test"
  Promise.all([waitFor(() => expect(catalogue.size).toBe(2))]); // want "cannot fail the test"
  catalogue.waitFor('ready');
  await Promise.race([waitFor(() => expect(catalogue.size).toBe(2))]);
  return waitFor(() => expect(catalogue.size).toBe(2));
});
