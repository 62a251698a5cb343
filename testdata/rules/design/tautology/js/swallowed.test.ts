import { expect, test } from 'vitest';
import { fine } from './fine';

test('charges a late fee', () => {
  try {
    expect(fine(3)).toBe(30); // want "error: .*drops its failure"
  } catch (error) {
    console.warn(error);
  }
});

test('hands the failure on', () => {
  try {
    expect(fine(3)).toBe(30);
  } catch (error) {
    throw new Error('wrong fee', { cause: error });
  }
  try {
    expect(fine(4)).toBe(40);
  } finally {
    console.log('done');
  }
});

test('tries again', () => {
  for (;;) {
    try {
      expect(fine(3)).toBe(30);
      break;
    } catch {}
  }
});

test('may show a notice first', () => {
  try {
    expect(fine(0)).toBe(1); // want "note: .*drops its failure"
  } catch {}
  expect(fine(3)).toBe(30);
});
