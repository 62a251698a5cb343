import { verifyReceipt } from '@library/private';
import { checkout, lend, onReturn } from './desk';
import { Desk } from './support/checks';

it('lends a book', () => { // want "warning: this test checks nothing"
  new Desk().open();
  lend(() => {
    throw new Error('a stub that fails');
  });
});

it('takes a book out', () => checkout('Poems')); // want "warning"

it('can lend twice', () => { // want "note"
  lend();
});

it('lends without throwing', () => lend());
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
