import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('counts', async () => {
  render(<Shop />);
  const total = screen.getByRole('status');
  expect(total.textContent).toBe('2.50 (net/unit)'); // want "checked by hand"
  expect(total.textContent).not.toContain('Sold'); // want "checked by hand"
  expect(total.textContent).toMatch(/net/); // want "checked by hand"
  expect(total.textContent).toBe(catalogue.total); // want "checked by hand"
  expect(total.textContent).toBe(' 2 '); // want "checked by hand"
  expect(catalogue.textContent).toBe('2');
});
