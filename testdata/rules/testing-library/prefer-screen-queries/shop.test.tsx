import { getByTitle, render, within } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('lists lamps', () => {
  const { getByText, getByRole } = render(<Shop />);
  getByText('Lamp'); // want "taken from the result of `render`"
  within(getByRole('list')).getByText('Desk'); // want "`getByRole` is taken"
});

test('closes', () => {
  const { queryByText, unmount } = render(<Shop />);
  unmount();
  expect(queryByText('Lamp')).toBeNull(); // want "taken from"
});

test('has a total', async () => {
  const view = render(<Shop />);
  const total = await view.findByRole('status'); // want "taken from"
  getByTitle(total, 'Euro'); // want "imported on its own"
});

test('renders into a table', () => {
  const { getByRole, getByIcon } = render(<Shop />, { container: document.createElement('tbody') });
  getByRole('row');
  getByIcon('cart');
  catalogue.getByTitle('Lamp');
});
