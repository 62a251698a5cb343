import { prettyDOM, render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('lists lamps', async () => {
  const { debug } = render(<Shop />);
  debug(); // want "`debug` is for debugging"
  screen.logTestingPlaygroundURL(); // want "is for debugging"
  console.log(prettyDOM(screen.getByRole('list'))); // want "`prettyDOM`"
  expect(prettyDOM(screen.getByRole('list'))).toContain('Lamp');
  console.debug('done');
});
