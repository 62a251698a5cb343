import { expect, it } from 'vitest';
import { isWindows, load, parse } from './result';

it('keeps the keys', () => {
  if (parse('a=1').ok) {
    expect(load()).toEqual(['a']); // want "warning: .*condition is false"
  }
});

it('keeps the keys once it is known to parse', () => {
  expect(parse('a=1').ok).toBe(true);
  if (parse('a=1').ok) {
    expect(load()).toEqual(['a']);
  }
});

it('keeps the drive', () => {
  if (isWindows()) {
    expect(load()).toEqual(['C:']);
  }
});

it('rejects', async () => {
  await load().then(undefined, (error) => expect(error.code).toBe(1)); // want "only if the code fails"
});
