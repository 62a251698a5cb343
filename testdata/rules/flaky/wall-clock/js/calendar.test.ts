import { expect, test } from 'vitest';
import { ago, between, heading, issue, open, stamp } from './mill';

test('names last month', () => {
  const day = new Date(); // want "warning: .*from the 29th on.*setDate"
  day.setMonth(day.getMonth() - 1);
  day.setDate(15);
  expect(heading(day)).toBe('Last month');
});

test('pins the day first', () => {
  const day = new Date();
  day.setDate(15);
  day.setMonth(day.getMonth() - 1);
  expect(heading(day)).toBe('Last month');
});

test('counts months', () => {
  const day = new Date(); // want "note: .*a few days off"
  day.setMonth(day.getMonth() - 1);
  expect(ago(day)).toBe('a month ago');
});

test('puts last month together', () => {
  const now = new Date(); // want "note: .*a few days off"
  expect(ago(new Date(now.getFullYear(), now.getMonth() - 1, now.getDate()))).toBe('a month ago');
  const later = new Date();
  expect(ago(new Date(later.getFullYear(), later.getMonth() - 1, 1))).toBe('last month');
});

test('only needs a later time', () => {
  const expiry = new Date();
  expiry.setMonth(expiry.getMonth() + 1);
  expect(issue(expiry).valid).toBe(true);
});

test('stays in the day', () => {
  const earlier = new Date(Date.now() - 2 * 3600_000); // want "note: .*moved by 2h"
  expect(heading(earlier)).toBe('Today');
});

test('stays in the day, in place', () => {
  const earlier = new Date(); // want "note: .*moved by 3h"
  earlier.setHours(earlier.getHours() - 3);
  expect(heading(earlier)).toBe('Today');
});

test('opens next hour', () => {
  open(`${new Date().getHours() + 1}:00`); // want "warning: .*out of range"
  open(`${new Date().getMonth() + 1}`);
  open(`${(new Date().getHours() + 1) % 24}:00`);
});

test('reads twice', () => {
  const first = stamp(Date.now()); // want "note: .*two readings"
  expect(stamp(Date.now())).toEqual(first);
  const start = Date.now(); // want "note: .*two readings"
  expect(between(start, Date.now() + 5000)).toBe(5);
});

test('reads once', () => {
  const now = Date.now();
  expect(stamp(now)).toEqual(stamp(now));
});

test('has a Date of its own', () => {
  const scope = { Date };
  open(scope);
  expect(new scope.Date().getTime()).toBe(issue().at);
});
