import { expect, test } from 'vitest';

test.each([loadTea, loadCoffee])('loads', (load) => {
  load().then((drink) => expect(drink.hot).toBe(true)); // want "nothing waits"
});
