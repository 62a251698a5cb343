import { render } from '@testing-library/react';
import { Shop } from './shop';

beforeEach(() => render(<Shop />));
beforeAll(() => render(<Shop />)); // want "in a hook"

test('pays', async () => {
  screen.getByText('Pay');
});
