import { expect, test } from 'vitest';
import { delay, returnedOrLate } from './backoff';

test('a wait that can be cancelled is still a wait', async () => {
  await delay(250); // want "`delay` waits a fixed 250ms"
  expect(shelf.count).toBe(1);
});

test('a timer that races an event is a time limit', async () => {
  await returnedOrLate(shelf, 250);
  expect(shelf.count).toBe(1);
});

test('the shortest timer only yields', async () => {
  await delay(1); // want "note: "
  expect(shelf.count).toBe(1);
});

test('a timer that delivers a value stands in for a request', async () => {
  const slowly = (reply: string) => new Promise((resolve) => setTimeout(() => resolve(reply), 50));
  const title = await slowly('Emma');
  expect(shelf.has(title)).toBe(true);
});
