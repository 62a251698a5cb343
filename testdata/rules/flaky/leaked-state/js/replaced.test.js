const { branch } = require('./branch');

test('reads the region', () => {
  const replaced = jest.replaceProperty(process, 'platform', 'win32');
  expect(branch()).toBe('north');
  replaced.restore();
});
