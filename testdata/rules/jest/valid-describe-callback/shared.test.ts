import { describe, expect, test } from '@jest/globals';
import { stock } from './shop';

function behavesAsStore(open) {
  describe('a store', () => {
    const opened = () => open('annex');
    test('starts empty', async () => expect((await opened()).size).toBe(0));
  });
}

behavesAsStore(async (name) => {
  return stock.open(name);
});

function inEachStore(declare) {
  describe('stores', () => {
    ['main', 'annex'].forEach(() => declare());
  });
}

inEachStore(async () => { // want "collected synchronously"
  test('opens', () => stock.open());
});
