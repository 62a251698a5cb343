import { expect, test } from '@jest/globals';
import { stock } from './shop';

test('prints', () => {
  expect(stock.label).toMatchInlineSnapshot(`${stock.size} lamps`); // want "cannot be updated"
  expect(`${stock.size}`).toMatchInlineSnapshot(`"2"`);
  expect(stock.label).toMatchSnapshot(`size ${stock.size}`);
});
