import { expect, test } from 'vitest';
import { desk, issue } from './desk';

test('issues a pass', () => {
  expect(issue({ exp: Math.floor(Date.now() / 1000) + 600 }).valid).toBe(true);
  expect(issue({ exp: Math.floor(Date.now() / 1000) + 1 }).valid).toBe(true); // want "margin of 1s"
  expect(issue({ day: new Date().getDate() + 30 }).valid).toBe(true);
  expect(issue({ until: Date.now() + 1 }).valid).toBe(true); // want "margin of 1ms"
  const first = Date.now();
  expect(issue(first).number).toBeLessThan(issue(first + 1).number);
});

test('lends for two weeks', () => {
  const days = (Date.now() - issue().since) / (24 * 60 * 60 * 1000);
  expect(days).toBeLessThan(14.1);
});

test('issues quickly', () => {
  const start = process.hrtime.bigint();
  issue();
  expect(Number(process.hrtime.bigint() - start) / 1e6).toBeLessThan(50); // want "warning: .*against a budget"
});

test('saves its queue', () => {
  desk.queue.push({ at: Date.now() });
  expect(desk.saved()).toEqual(desk.queue);
});

test('opens at nine', () => {
  const now = new Date();
  const opening = new Date(now.getFullYear(), now.getMonth(), now.getDate(), 9);
  expect(opening.getHours()).toBe(9);
  const closing = new Date();
  closing.setHours(17);
  expect(closing.getHours()).toBe(17);
  expect(new Date().getHours()).toBe(17); // want "passes only at some times"
});
