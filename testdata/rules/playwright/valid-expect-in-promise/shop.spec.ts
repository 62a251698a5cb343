import { expect, test } from '@playwright/test';
import { stock } from './shop';

test('ends too soon', () => {
  stock.load().then((size) => expect(size).toBe(2)).catch(stock.log); // want "nothing waits for this promise"
  stock.load().then(stock.log);
});

test('returns the promise', () => {
  return stock.load().then((size) => expect(size).toBe(2));
});

test('lets it settle', async () => {
  stock.load().then((size) => expect(size).toBe(2));
  await stock.flush();
});
