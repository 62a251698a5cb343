import { test } from '@playwright/test';
import { stock } from './shop';

test.describe('empty'); // want "has no callback"

test.describe('async', async () => { // want "note: .*gains nothing"
  test('opens', async () => await stock.open());
});

test.describe('waits', async () => { // want "warning: .*are lost"
  await stock.load();
  test('opens', () => stock.open());
});

test.describe('parameter', (context) => { // want "passes no argument"
  test('opens', () => stock.open(context));
});

test.describe('returns', () => {
  if (stock.closed) return;
  return stock.close; // want "returned value"
});
