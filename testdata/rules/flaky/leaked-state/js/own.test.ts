import { expect, test, vi } from 'vitest';

test('a spy on an object of its own goes with that object', () => {
  const stream = new ReadableStream();
  vi.spyOn(stream, 'getReader').mockReturnValue(null);
  expect(drain(stream)).toBe('');
});

test('reads a stream', () => {
  expect(drain(new ReadableStream())).toBe('');
});
