import { render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  screen.getByText(/lamp/gi); // want "the `g` flag"
  await screen.findByRole('button', { name: /pay/g }); // want "the `g` flag"
  const total = /total/g;
  screen.getByText(total); // want "the `g` flag"
  screen.getByText(/log/i);
  screen.getByText('a b'.replace(/ /g, '-'));
});
