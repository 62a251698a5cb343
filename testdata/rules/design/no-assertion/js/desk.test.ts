import { execFileSync } from 'node:child_process';
import { verifyReceipt } from '@library/private';
import { checkout, lend, onReturn } from './desk';
import { Desk } from './support/checks';

it('lends a book', () => { // want "note: this test checks nothing"
  new Desk().open();
  lend(() => {
    throw new Error('a stub that fails');
  });
});

it('takes a book out', () => checkout('Poems')); // want "warning"

it('can lend twice', () => { // want "note"
  lend();
});

it('lends without throwing', () => lend()); // want "note: "
it('checks in a page object', () => new Desk().showsTitle('Poems'));
it('checks in a helper that cannot be seen', () => verifyReceipt(lend()));
it('waits for a callback', (done) => onReturn(done));
it('waits for an event', () => new Promise((resolve) => onReturn(resolve)));
it.skip('is off', () => lend());

it('fails by throwing', () => {
  if (!lend()) throw new Error('not lent');
});

it('is checked by the compiler', () => {
  // @ts-expect-error
  lend(1, 2, 3);
});

for (const { name, run } of [{ name: 'table', run: () => expect(lend()).toBe(1) }]) {
  it(name, () => run());
}

it('checks with should', () => {
  lend().should.be.true;
});

it('waits for the last of several callbacks', (done) => {
  const both = lend() ? done : null;
  onReturn({ both });
});

it.concurrent('checks with the expect of its context', ({ expect }) => {
  expect(lend()).toBe(1);
});

it('runs a program that may fail', () => {
  execFileSync('desk', ['--self-check']);
});

function isOnLoan(book) {
  expect(book.onLoan).toBe(true);
}

it('hands each book to a check', () => lend().forEach(isOnLoan));

it('lends from an empty shelf', () => { // want "note: "
  lend(); // must not throw
});

it('two returns at once', () => { // want "warning"
  lend();
});

it('odd shelf layout', () => { // want "warning"
  lend();
});

it('shelf dump', () => { // want "note"
  console.log(lend());
});

describe('types', () => {
  it('takes an optional reader', () => lend()); // want "note"
});
