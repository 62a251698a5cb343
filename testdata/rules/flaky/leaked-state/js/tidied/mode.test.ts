import { expect, it } from 'vitest';

it('runs loudly', () => {
  process.env.VOLUME = 'loud'; // want "warning: "
  expect(run()).toBe(1);
});

it('runs quickly', () => {
  process.env.PACE = 'quick';
  expect(run()).toBe(1);
});
