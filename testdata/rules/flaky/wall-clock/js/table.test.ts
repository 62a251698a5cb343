import { startOfToday } from 'date-fns';
import { expect, test } from 'vitest';
import { opening } from './desk';

test('opens today', () => {
  expect(opening('north')).toEqual(startOfToday()); // want "across midnight"
  const row = { branch: 'south', at: Date.now() }; // want "becomes an expected value"
  expect(opening(row.branch)).toBe(row.at);
});
