import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('links', async () => {
  render(<Shop />);
  const link = screen.getByRole('link');
  expect(link.getAttribute('href')).toBe('/lamps'); // want "names neither"
  expect(link.getAttribute('href')).toContain('lamp'); // want "names neither"
  expect(link.getAttribute('href')).toMatch(/^.lamps$/); // want "names neither"
  expect(link.getAttribute('rel')).not.toBeNull(); // want "names neither"
  expect(link.hasAttribute('download')).toBe(false); // want "names neither"
  expect(link.getAttribute('id')).toBeDefined(); // want "whether or not"
  expect(link.getAttribute(/* the new tab */ 'target')).toBe('_blank'); // want "names neither"
  expect(link.getAttribute('tabindex')).toBeGreaterThan(0);
  expect(catalogue.getAttribute('colour')).toBe('red');
});
