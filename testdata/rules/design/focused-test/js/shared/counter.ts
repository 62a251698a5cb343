export function behavesAsCounter(make: () => { next(): number }) {
  describe('as a counter', () => {
    it.only('starts at one', () => { // want "keeps the other tests"
      expect(make().next()).toBe(1);
    });
  });
}
