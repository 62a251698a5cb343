import { render } from '@testing-library/react';
import { Shop } from './shop';

test('pays', async () => {
  const { container } = render(<Shop />);
  expect(container.firstChild).toBeVisible();
  expect(container.lastChild).toBeVisible(); // want "`lastChild`"
});
