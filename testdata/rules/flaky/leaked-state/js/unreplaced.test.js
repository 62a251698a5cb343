const { branch } = require('./branch');

test('reads the platform', () => {
  jest.replaceProperty(process, 'platform', 'win32'); // want "never put back"
  expect(branch()).toBe('north');
});

test('has a default', () => {
  expect(branch()).toBe('south');
});
