import { expect, test } from 'vitest';
import { serve } from './serve';

test('answers under its own name', async () => {
  const { port } = await serve();
  expect((await fetch(`http://library.org:${port}/`)).ok).toBe(true);
  expect((await fetch('http://library.org:8443/')).ok).toBe(true); // want "real host library.org"
});

test('reports an unknown host', async () => {
  await expect(fetch('https://no-such-library.org/')).rejects.toThrow(); // want "note: "
});
