import { afterEach, expect, test } from 'vitest';
import { label, resetPlaces, setPlaces, setUnit } from './units';

afterEach(() => {
  resetPlaces();
});

test('shows pounds', () => {
  setUnit('lb'); // want "warning: `setUnit` changes"
  setPlaces(1);
  expect(label()).toBe('2.0lb');
});

test('shows kilograms', () => {
  expect(label()).toBe('2kg');
});
