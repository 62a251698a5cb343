import { render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  expect(screen.queryAllByText('Lamp')[0]).not.toBeVisible(); // want "goes with `getBy"
  expect(screen.getByText('Lamp')).toBeVisible();
  expect(screen.queryByText('Lamp')).toHaveFocus();
});
