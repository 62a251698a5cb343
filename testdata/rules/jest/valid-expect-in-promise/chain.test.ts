import { expect, test } from '@jest/globals';
import { stock } from './shop';

test('returns a chain with a link of a promise library', () => {
  return stock()
    .then((lamps) => expect(lamps).toBe(2))
    .timeout(500);
});
