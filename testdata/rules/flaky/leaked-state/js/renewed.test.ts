import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { branch, Storage } from './branch';

beforeEach(() => {
  vi.stubEnv('BRANCH', '');
  vi.stubGlobal('localStorage', new Storage());
});
afterEach(() => vi.unstubAllEnvs());

test('prefers the environment', () => {
  process.env.BRANCH = 'north';
  process.env.FLOOR = '2'; // want "never put back"
  localStorage.setItem('branch', 'south');
  const { signal } = new AbortController();
  vi.spyOn(signal, 'aborted', 'get').mockReturnValue(true);
  expect(branch(signal)).toBe('north');
});

test('has a default', () => {
  expect(branch()).toBe('main');
});
