import { expect, it } from 'vitest';
import { stamp } from './stamp';

it('stamps about now', () => {
  expect(stamp()).toBeCloseTo(Date.now(), -2); // want "within a second"
  expect(stamp()).toBeCloseTo(Date.now(), -4);
});
