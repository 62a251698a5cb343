describe('lend', () => {
  it('takes a card', () => {});
  it(`takes a card`, () => {}); // want "warning: line 2 already uses this name"
  it(title, () => {});
  it(title, () => {});
  it.each([1])('takes %i', () => {});
  it.each([2])('takes %i', () => {});
  if (process.env.CI) it('prints', () => {});
  else it('prints', () => {});
});

describe('lend', () => { // want "note"
  it('takes a card', () => {});
});
