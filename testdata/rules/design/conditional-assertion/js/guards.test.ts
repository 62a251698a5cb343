import { expect, it } from 'vitest';
import { isWindows, parse } from './result';

function hasKeys(result) {
  expect(result.keys).toEqual(['a']);
}

it('returns early', () => {
  const result = parse('a=1');
  if (!result.ok) return;
  expect(result.keys).toEqual(['a']); // want "warning: .*returns early"
});

it('returns in the other arm', () => {
  const result = parse('a=1');
  if (result.ok) {
    hasKeys(result); // want "warning: .*condition is false"
  } else {
    return;
  }
});

it('narrows after a check', () => {
  const result = parse('a=1');
  expect(result.ok).toBe(true);
  if (!result.ok) return;
  hasKeys(result);
});

it('leaves out a platform', () => {
  if (isWindows()) return;
  hasKeys(parse('a=1'));
});
