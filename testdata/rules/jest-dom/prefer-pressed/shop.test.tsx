import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('filters', async () => {
  render(<Shop />);
  const filter = screen.getByRole('button');
  expect(filter).toHaveAttribute('aria-pressed', 'false'); // want "not the element's state"
  expect(filter).not.toHaveAttribute('aria-pressed'); // want "not the element's state"
  expect(filter).toHaveAttribute('aria-label', 'Filter');
});
