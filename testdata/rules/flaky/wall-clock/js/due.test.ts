import { addSeconds, format } from 'date-fns';
import { screen } from '@testing-library/dom';
import { expect, it, vi } from 'vitest';
import { lend, loanAt, sort } from './due';

it('expects a reading', () => {
  expect(lend()).toEqual(expect.objectContaining({ at: new Date() })); // want "warning.*becomes an expected value.*vi.useFakeTimers"
  expect(lend().label).toBe(`Lent in ${new Date().getFullYear()}`); // want "note: .*midnight"
  expect(lend().at).toBeGreaterThan(Date.now() - 100); // want "bound within a second"
  expect(lend().at).toBeGreaterThan(Date.now() - 60_000);
  expect(lend().at).not.toBe(Date.now());
  screen.getByText(format(new Date(), 'PP')); // want "looks for"
});

it('measures time', () => {
  const start = Date.now();
  sort();
  const end = Date.now(); // want "warning.*against a budget"
  expect(end - start).toBeLessThan(200);
  expect(Date.now() - start).toBeLessThan(60_000); // want "note.*against a budget"
  expect(Date.now() - start).toBeGreaterThan(10);
});

it('hands the reading over', () => {
  const now = new Date();
  expect(loanAt(now).at).toEqual(now);
  loanAt(addSeconds(new Date(), 1)); // want "note.*margin of 1s"
});

it('freezes too late', () => {
  const loan = lend();
  vi.setSystemTime(Date.now() + 60_000); // want "after the test has acted"
  expect(loan.overdue()).toBe(false);
  expect(lend().at).toBe(Date.now());
});

it('polls', async () => {
  const start = Date.now();
  while (!lend().ready) {
    expect(Date.now() - start).toBeLessThan(500);
  }
});
