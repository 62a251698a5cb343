import { afterEach, describe, expect, it } from 'vitest';
import { lend } from './loans';

describe('order', () => {
  let loan;
  const settings = { days: 14 };
  const lent = [];
  const seen = new Set();
  let counter = 0;
  let scratch;

  afterEach(() => seen.clear());

  it('writes', () => {
    loan = lend(); // want "warning: this test changes `loan`"
    settings.days = 7; // want "note.*`settings`"
    lent.push(loan); // want "`lent`"
    seen.add(counter++);
    scratch = lend();
    expect(scratch).toBeTruthy();
  });

  it('reads', () => {
    scratch = lend(settings, counter++);
    expect([loan, lent, seen, scratch]).toHaveLength(4);
  });
});

describe('in parallel', () => {
  it.concurrent('sets the environment', () => {
    process.env.BRANCH = 'north'; // want "runs in parallel"
    expect(lend().branch).toBe('north');
  });
});
