import { assert } from '@library/testing';
import { Desk } from './desk';
const { expect } = require('expect');

it('takes assert from a package that hands it on', () => {
  assert.equal(new Desk().loans, 0);
});

it('takes expect out of its own package', () => {
  expect(new Desk().loans).toBe(0);
});

describe('a sequence', () => {
  const desk = new Desk();

  it('lends the atlas', () => { // want "note: "
    desk.lend('atlas');
  });

  it('counts the loan', () => {
    assert.equal(desk.loans, 1);
  });

  it('takes the atlas back', () => { // want "warning: "
    desk.takeBack('atlas');
  });
});
