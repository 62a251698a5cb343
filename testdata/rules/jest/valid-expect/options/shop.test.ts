import { expect, test } from '@jest/globals';
import { stock } from './shop';

test('loads', async () => {
  expect(stock.size, 'lamps').toBe(2);
  expect(stock.load()).toSettle(); // want "nothing waits"
  return expect(stock.load()).resolves.toBe(2); // want "has chosen `await`"
});
