import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('marks the tab', async () => {
  render(<Shop />);
  const tab = screen.getByRole('tab');
  expect(tab.classList.contains('open')).toBe(false); // want "checked by hand"
  expect(tab.classList).toContain('tab'); // want "checked by hand"
  expect(tab.className).toBe('tab open'); // want "checked by hand"
  expect(tab).toHaveAttribute('class', expect.stringContaining('open')); // want "checked by hand"
  expect(tab.classList[0]).toBe('tab'); // want "checked by hand"
  expect(catalogue.className).toBe('Lamp');
});
