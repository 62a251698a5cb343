import nock from 'nock';
import { runGoldenTest } from 'golden-harness';
import { test } from 'vitest';

test('rings when a book is due', async () => {
  const rung = new Promise((resolve) => bell.once('ring', resolve));
  desk.lend('Emma');
  await rung;
});

test('rings twice', async () => {
  const rung = new Promise((resolve) => bell.once('ring', resolve));
  await Promise.all([rung, desk.lend('Emma')]);
});

test('rings for nobody', () => { // want "checks nothing"
  const rung = new Promise((resolve) => bell.once('ring', resolve));
  desk.lend('Emma', rung);
});

test('sends the card number', async () => {
  nock('http://desk.test').get('/loans').matchHeader('x-card', '7').reply(200);
  await desk.loans();
});

test('prints the receipt', () => {
  runGoldenTest('receipt');
});

test('should give the due date', () => {
  const due = desk.lend('Emma');
  type _ = Expect<Equal<typeof due, Date>>;
});

test('should handle a missing bell', () => { // want "note: "
  desk.ring();
});

test('does not loop forever when it rings itself', () => { // want "note: "
  desk.ring(desk);
});
