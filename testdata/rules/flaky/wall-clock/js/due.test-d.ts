it('is never run', () => {
  expect(lend().at).toBe(Date.now());
});
