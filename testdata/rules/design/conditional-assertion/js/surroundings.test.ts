import { beforeAll, expect, it } from 'vitest';
import { archive, lend } from './desk';
import { mustNotResolve } from 'desk-test-kit';

let hasArchive = false;
beforeAll(async () => {
  hasArchive = await archive.ping();
});

it('needs the archive', () => {
  if (!hasArchive) return;
  expect(lend('atlas').days).toBe(1);
});

it('hands success to a named function', () => {
  return archive.fetch('atlas').then(mustNotResolve).catch((error) => {
    expect(error.code).toBe('LOST');
  });
});

it('fails on any error', () => {
  try {
    lend('poems');
  } catch (error) {
    expect(error).toBe(undefined);
  }
});
