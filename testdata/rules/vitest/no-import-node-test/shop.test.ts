import { test } from 'node:test'; // want "does not see"
import { expect } from 'vitest';

test('adds', () => {
  expect(1 + 1).toBe(2);
});
