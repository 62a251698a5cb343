import { expect, test } from 'vitest';
import { stock } from './shop';

test('counts lamps', () => {
  expect(stock.size === 2); // want "has no matcher"
  expect(stock.open).not; // want "has no matcher"
  expect(stock.open).toBeTruthy; // want "is never called"
  expect().toBe(2); // want "too few arguments"
  expect(stock.load()).resolves.toBe(2); // want "nothing waits"
  expect(stock.size, 'lamps').toBe(2);
  expect(stock.open).to.be.true;
});

test('waits for each', async () => {
  const pending = expect(stock.load()).rejects.toThrow();
  stock.fail();
  await pending;
  const size = expect(stock.size);
  size.toBe(2);
  return expect(stock.load()).resolves.toBe(2);
});
