import { render, screen, within } from '@testing-library/react';
import { Shop, catalogue } from './shop';

const price = () => screen.findByRole('status');

test('lists lamps', async () => {
  render(<Shop />)
  screen.findByText('Lamp').textContent // want "nothing waits for `screen.findByText`"
  const rows = screen.findAllByRole('row'); // want "a promise in place of the element"
  expect(rows).toHaveLength(2);
  within(screen.findByRole('list')).getByText('Lamp'); // want "nothing waits"
  expect(price()).toBeTruthy(); // want "nothing waits for `price`"
  const later = screen.findByText('Sold');
  expect(await later).toBeVisible();
  await expect(screen.findByText('Gone')).rejects.toThrow();
  expect(await price()).toBeVisible();
  expect(catalogue.findByTitle('Lamp')).toBeTruthy();
});
