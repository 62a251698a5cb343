import { render, screen, within } from '@testing-library/react';
import { Shop } from './shop';

function open() {
  const { queryByTitle } = render(<Shop />);
  return { queryByTitle };
}

test('lists lamps', async () => {
  const { queryByText, queryByRole } = render(<Shop />);
  expect(queryByText('Lamp')).toBeInTheDocument(); // want "only gives `null`"
  expect(queryByText('Desk')).not.toBeNull(); // want "only gives `null`"
  expect(queryByRole('list')).toBeTruthy(); // want "only gives `null`"
  expect(queryByRole('alert')).toBeNull();
  expect(screen.queryAllByRole('row')).not.toBeNull(); // want "passes even when"
  expect(screen.getByText('Sold')).not.toBeInTheDocument(); // want "cannot pass"
  within(screen.queryByRole('list')).getByText('Lamp'); // want "`within` needs an element"
  expect(screen.getByRole('checkbox').checked).toBeFalsy();
  expect(open().queryByTitle('Lamp')).toBeTruthy(); // want "only gives `null`"
});
