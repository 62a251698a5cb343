import { describe, test } from '@jest/globals';
import { stock } from './shop';

describe('empty'); // want "has no callback"

describe('async', async () => { // want "collected synchronously"
  test('opens', () => stock.open());
});

describe('parameter', (context) => { // want "passes no argument"
  test('opens', () => stock.open(context));
});

describe('returns', () => {
  if (stock.closed) return;
  return stock.close; // want "returned value"
});

describe.each([1, 2])('size %i', (size) => {
  test('fits', () => stock.fit(size));
});
