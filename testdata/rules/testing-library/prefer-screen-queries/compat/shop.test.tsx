import { render } from '@testing-library/react';
import { Shop, catalogue } from './shop';

export const title = (view) => view.getByRole('heading'); // want "taken from"
export const link = (page) => page.getByRole('link');

test('lists', async () => {
  render(<Shop />);
  catalogue.getByName('Lamp');
});
