test('takes any title', () => {
  desk.lend<string>('Emma');
});
