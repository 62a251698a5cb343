import { expect, it } from 'vitest';
import { lend } from './desk';

it('returns before its check', () => { // want "warning: .*let the test reach its checks"
  const loan = lend();
  return;
  expect(loan.days).toBe(14);
});

it('never calls its check', () => { // want "warning: .*let the test reach its checks"
  const check = () => expect(lend().days).toBe(14);
});

it('lends the book about a panic in a race', () => { // want "warning: "
  lend();
});
