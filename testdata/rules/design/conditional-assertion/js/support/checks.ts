import { expect } from 'vitest';

export function checkLoan(loan) {
  if (loan.granted) {
    expect(loan.days).toBe(14);
  }
}

export function checkRefusal(borrow) {
  try {
    borrow();
  } catch (error) {
    expect(error.code).toBe('REFERENCE_ONLY');
  }
}
