import { beforeEach, describe, expect, it } from 'vitest';
import { Hatch } from './hatch';

describe('a locked hatch', () => {
  let hatch: Hatch;
  beforeEach(() => {
    hatch = new Hatch({ onOpen: () => expect.fail('it opened') });
  });

  it('ignores a push', () => {
    hatch.push();
  });
});

describe('a free hatch', () => {
  beforeEach(() => {
    expect(Hatch.count).toBe(0);
  });

  it('follows a push', () => { // want "checks nothing"
    new Hatch().push();
  });
});
