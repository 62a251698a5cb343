import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('subscribes', async () => {
  render(<Shop />);
  const box = screen.getByRole('checkbox');
  expect(box).toHaveAttribute('aria-checked', 'mixed'); // want "not the element's state"
  expect(box).toHaveProperty('checked', false); // want "not the element's state"
  expect((box as HTMLInputElement).checked).toBe(true); // want "shows a boolean"
  expect(box).toHaveAttribute('checked', catalogue.initial); // want "not the element's state"
  expect(catalogue).toHaveProperty('checked', true);
  expect(catalogue.checked).toBe(true);
});
