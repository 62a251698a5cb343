import { render, screen, waitFor } from '@testing-library/react';

test('warns', () => {
  const { container } = render(<Banner />);
  const close = container.querySelector('button');
  expect(screen.getByRole('alert')).toHaveAttribute('role', 'alert'); // want "already proves its role"
  expect(close).toHaveAttribute('role', 'button'); // want "already proves its role"
  expect(close).toHaveAttribute('role', 'switch');
  expect(screen.getByText('Late')).toHaveAttribute('role', 'alert');
  expect(screen.getByRole('button')).not.toHaveAttribute('role', 'button');
});
