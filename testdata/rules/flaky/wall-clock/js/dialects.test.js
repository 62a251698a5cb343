import test from 'ava';
import 'should';
import { grind } from './mill';

test('is quick', (t) => {
  const start = Date.now();
  grind();
  t.true(Date.now() - start < 50); // want "budget"
  (Date.now() - start).should.be.below(50); // want "budget"
  (Date.now() - start).should.be.above(5);
});

test('is due in a minute', () => {
  const due = Date.now() + 60_000; // want "warning: .*only 200ms apart"
  grind().due.should.be.within(due - 100, due + 100);
  const later = Date.now() + 60_000;
  grind().due.should.be.within(later - 9000, later + 9000);
});
