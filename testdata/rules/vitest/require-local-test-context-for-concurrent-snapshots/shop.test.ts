import { describe, expect, test } from 'vitest';
import { stock } from './shop';

describe.concurrent('stock', () => {
  test('global', () => {
    expect(stock.label).toMatchSnapshot(); // want "which concurrent test"
    expect(stock.size).toBe(2);
  });

  test('local', ({ expect }) => {
    expect(stock.label).toMatchSnapshot();
  });

  test.sequential('alone', () => {
    expect(stock.label).toMatchSnapshot();
  });
});
