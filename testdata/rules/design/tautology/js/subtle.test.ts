import { expect, test } from 'vitest';
import { type Card, desk, type Equal, type Pass } from './desk';

test('hands out the same bell', () => {
  expect(desk.bell).toBe(desk.bell); // want "note: .*with itself"
});

test('has a bell', () => {
  expect(desk.bell).toBe(desk.bell); // want "with itself"
});

test('keeps late loans', () => {
  expect(desk.loans?.filter((loan) => loan.late)).toBeDefined();
});

test('takes a card for a pass', () => {
  const alike: Equal<Card, Pass> = true;
  expect(alike).toBe(true);
});
