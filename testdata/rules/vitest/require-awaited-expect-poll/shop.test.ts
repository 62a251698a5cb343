import { expect, test } from 'vitest';
import { stock } from './shop';

test('fills', () => {
  expect.poll(() => stock.size).toBe(2); // want "never runs"
  await expect.poll(() => stock.size).not.toBe(0);
  expect(stock.size).toBe(2);
});
