import { afterEach, expect, test } from 'vitest';
import { hatch } from './hatch';

function nothingIsPending() {
  expect(hatch.pending()).toEqual([]);
}

afterEach(nothingIsPending);

test('delivers the parcel', () => {
  hatch.deliver('parcel');
});
