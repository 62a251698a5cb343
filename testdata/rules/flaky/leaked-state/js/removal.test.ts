import MockDate from 'mockdate';
import sinon from 'sinon';
import { expect, it } from 'vitest';
import { run, settings } from './removal';

process.env.TILL_MODE = 'test';

it('runs without a mode', () => {
  delete process.env.TILL_MODE; // want "warning: "
  delete process.env.TILL_THEME; // want "note: "
  delete process.env.TILL_SIZE;
  expect(run()).toBe(1);
});

it('runs large', () => {
  process.env.TILL_SIZE = 'large';
  expect(run()).toBe(1);
  delete process.env.TILL_SIZE;
});

it('runs without a home', () => {
  const home = process.env.HOME;
  delete process.env.HOME;
  expect(run()).toBe(1);
  process.env.HOME = home;
});

it('runs elsewhere', () => {
  Object.defineProperty(process, 'platform', { value: 'aix' }); // want "warning: "
  MockDate.set(0); // want "warning: "
  settings.loud = true; // want "note: "
  expect(run()).toBe(1);
});

it('runs on a stopped clock', () => {
  const clock = sinon.useFakeTimers();
  expect(run()).toBe(1);
  clock.restore();
});

it('runs', () => {
  expect(run()).toBe(1);
});
