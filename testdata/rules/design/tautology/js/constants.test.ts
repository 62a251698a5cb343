import { expect, it } from 'vitest';
import { LIMIT, list, parse } from './parse';

it('holds whatever the code does', () => {
  expect([]).toBeDefined(); // want "constant"
  expect(() => parse()).toBeTruthy(); // want "a function"
  expect(1 + 1).toBe(2); // want "constant"
  expect(1).not.toBe(2); // want "constant"
  expect(parse() === 1).toBeDefined(); // want "whichever way"
  expect(parse() || true).toBe(true); // want "one side"
  expect(list().length).toBeGreaterThan(-1); // want "below zero"
  expect(list().filter((item) => item.ok)).toBeDefined(); // want "even when nothing"
  const passed = true;
  expect(passed).toBe(true); // want "constant"
});

it('can fail', () => {
  let called = false;
  parse(() => (called = true));
  expect(called).toBe(false);
  expect(LIMIT).toBe(2);
  expect(1).toBe(2);
  expect(list().find((item) => item.ok)).toBeDefined();
  const result = parse();
  expect(result === true || result === false).toBe(true);
  expect(result.a || result.b).toBe(true);
});
