import { waitFor } from '@testing-library/dom';
import { expect } from 'chai';
import { grind, mill } from './mill';

it('calls its matchers', () => {
  expect(grind).to.throw; // want "`throw` is never called"
  mill.sacks.should.equal; // want "`equal` is never called"
  expect(mill.running).to.be.true;
  expect(grind).to.throw();
});

it('waits', async () => {
  await waitFor(() => mill.sacks === 2); // want "warning: this wait cannot fail"
  await waitFor(() => {}); // want "note: this wait cannot fail"
  await waitFor(() => expect(mill.sacks).to.equal(2));
  await waitFor(() => mill.check());
});

it('refuses stones', () => {
  try {
    grind('stones');
    throw new Error('it ground them'); // want "warning: .*whether or not the code throws"
  } catch (error) {
    expect(error).to.be.instanceOf(Error);
  }
  try {
    grind('stones');
    expect.fail('it ground them');
  } catch (error) {
    expect(error.message).to.equal('too hard');
  }
});

it('drops a rejection', () =>
  grind('rye')
    .then((flour) => {
      expect(flour).to.equal('dark'); // want "error: .*drops its failure"
    })
    .catch(() => {}));

it('is saved by a count, or by done', (done) => {
  expect.assertions(1);
  try {
    grind('stones');
    expect(true).to.equal(false);
  } catch (error) {
    expect(error).to.exist;
  }
  done();
});

it('ends only if the check holds', (done) => {
  try {
    expect(mill.sacks).to.equal(1);
    done();
  } catch {}
});

it('compares and drops the answer', async () => {
  await waitFor(() => mill.count() > 1); // want "this wait cannot fail"
});
