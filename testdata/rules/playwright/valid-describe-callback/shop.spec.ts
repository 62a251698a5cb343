import { test } from '@playwright/test';
import { stock } from './shop';

test.describe('empty'); // want "has no callback"

test.describe('async', async () => { // want "collected synchronously"
  test('opens', () => stock.open());
});

test.describe('parameter', (context) => { // want "passes no argument"
  test('opens', () => stock.open(context));
});

test.describe('returns', () => {
  if (stock.closed) return;
  return stock.close; // want "returned value"
});
