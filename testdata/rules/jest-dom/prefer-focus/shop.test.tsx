import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('starts in the search box', async () => {
  render(<Shop />);
  const search = screen.getByRole('searchbox');
  expect(document.activeElement).toBe(search); // want "two whole DOM trees"
  expect(search).not.toEqual(window.document.activeElement); // want "two whole DOM trees"
  expect(document.activeElement).toBe(catalogue.field); // want "two whole DOM trees"
  expect(document.activeElement).not.toBe(null);
  expect(catalogue.activeElement).toBe(search);
});
