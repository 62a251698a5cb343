import { render, waitFor } from '@testing-library/react';
import { Shop } from './shop';

test('looks right', async () => {
  const { container } = render(<Shop />);
  await waitFor(() => {
    expect(container).toMatchInlineSnapshot(); // want "on every retry"
  });
  expect(container).toMatchSnapshot();
});
