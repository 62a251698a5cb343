import { expect, it } from 'vitest';
import { lend } from './desk';
import { checkLoan, checkRefusal } from './support/checks';

function checkUnlessRefused(loan) {
  if (!loan.granted) return;
  expect(loan.days).toBe(14);
}

function checkEither(loan) {
  if (loan.granted) expect(loan.days).toBe(14);
  else expect(loan.reason).toBe('overdue');
}

function checkAsAsked(loan, wanted) {
  if (wanted.days) expect(loan.days).toBe(wanted.days);
}

it('leaves the condition to a helper', () => {
  const loan = lend('poems');
  checkLoan(loan); // want "warning: `checkLoan` asserts only under a condition"
});

it('leaves an early return to a helper', () => {
  checkUnlessRefused(lend('poems')); // want "warning: `checkUnlessRefused` asserts only"
});

it('leaves a catch to a helper', () => {
  checkRefusal(() => lend('atlas')); // want "warning: .*only if the code fails"
});

it('leaves the condition to a closure', () => {
  const loan = lend('poems');
  const check = () => {
    if (loan.granted) expect(loan.days).toBe(14);
  };
  check(); // want "warning: `check` asserts only"
});

it('settles the condition first', () => {
  const loan = lend('poems');
  expect(loan.granted).toBe(true);
  checkLoan(loan);
});

it('has helpers that always check, or do as they are told', () => {
  checkEither(lend('poems'));
  checkAsAsked(lend('poems'), { days: 14 });
});
