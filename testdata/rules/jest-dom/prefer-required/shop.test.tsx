import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('needs a name', async () => {
  render(<Shop />);
  const name = screen.getByRole('textbox');
  expect(name).toHaveAttribute('aria-required', 'true'); // want "not the element's state"
  expect(name).not.toHaveAttribute('aria-required'); // want "not the element's state"
  expect(name).not.toBeRequired();
});
