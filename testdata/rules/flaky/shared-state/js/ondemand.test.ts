import { expect, test } from 'vitest';
import { connect } from './desk';

let line;

test('lists the loans', () => {
  if (!line) line = connect();
  expect(line.loans()).toEqual([]);
});

test('lists the fines', () => {
  line ??= connect();
  expect(line.fines()).toEqual([]);
});
