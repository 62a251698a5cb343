import { beforeEach, describe, expect, it, vi } from 'vitest';
import { branch } from './branch';

it('leaks', () => {
  vi.stubGlobal('innerWidth', 300); // want "warning.*unstubAllGlobals"
  vi.spyOn(Date, 'now').mockReturnValue(0); // want "restoreAllMocks"
  window.confirm = () => true; // want "`window.confirm` changes global state"
  localStorage.setItem('branch', 'north'); // want "localStorage.clear"
  Object.defineProperty(window, 'scrollY', { value: 9 }); // want "global state"
  expect(branch()).toBe('north');
});

it('puts things back', () => {
  vi.stubEnv('BRANCH', 'south');
  vi.spyOn(console, 'error').mockImplementation(() => {});
  using random = vi.spyOn(Math, 'random').mockReturnValue(0);
  sessionStorage.setItem('branch', 'south');
  sessionStorage.clear();
  const saved = process.env.TZ;
  process.env.TZ = 'UTC';
  expect(branch()).toBe('south');
  process.env.TZ = saved;
});

describe('a suite', () => {
  beforeEach(() => {
    vi.useFakeTimers(); // want "note.*vi.useRealTimers"
  });

  it('fakes them again', () => {
    vi.useFakeTimers();
    expect(branch()).toBe('north');
  });
});

it('is the last, so it hurts none', () => {
  process.env.LANG = 'de';
  expect(branch()).toBe('Nord');
});
