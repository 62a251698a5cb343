import { cell } from './sheet';

test('has no jest-dom and no element', () => {
  expect(cell.textContent).toBe('2'); // want "checked by hand"
});
