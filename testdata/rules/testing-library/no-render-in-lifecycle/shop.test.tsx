import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

const open = () => render(<Shop />);

beforeAll(() => {
  render(<Shop />); // want "`render` in a hook"
});

beforeEach(() => {
  open(); // want "`open` in a hook"
  catalogue.render();
});

test('lists lamps', async () => {
  open();
  screen.getByText('Lamp');
});
