const assert = require('node:assert');
const { setTimeout: rest } = require('node:timers/promises');
const { Kettle, Memo } = require('./kettle');

it('waits for something to happen', async () => {
  const kettle = new Kettle();
  assert.equal(kettle.whistles(), 1);
  kettle.empty();
  await rest(80); // want "warning: .*slow machine.*; wait for the condition with the promise, event or callback"
  assert.equal(kettle.whistles(), 0);
});

it('checks that a count stays', async () => {
  const kettle = new Kettle();
  assert.equal(kettle.whistles(), 1);
  kettle.boil();
  await rest(80); // want "note: .*80ms before a check that something is absent or unchanged.*sinon.useFakeTimers"
  assert.equal(kettle.whistles(), 1);
});

it('compares with a saved value', async () => {
  const kettle = new Kettle();
  const before = kettle.level();
  await rest(80); // want "note: .*absent or unchanged"
  assert.equal(kettle.level(), before);
});

it('checks that a listener was not called', async () => {
  let whistled = false;
  new Kettle().on('whistle', () => { whistled = true; });
  await rest(80); // want "note: .*absent or unchanged"
  assert.equal(whistled, false);
});

it('sets a trap', (done) => {
  new Kettle().on('whistle', () => done(new Error('it whistled')));
  setTimeout(() => done(), 80); // want "note: .*only gives a failure time to show"
});

it('waits for a second error', async () => {
  await assert.rejects(new Kettle().boilDry());
  await rest(80); // want "note: .*only gives a failure time to show"
});

it('lets an entry expire', async () => {
  const memo = new Memo({ lifetime: 50 });
  await rest(80); // want "note: .*80ms to let time pass.*sinon.useFakeTimers"
  const entry = memo.get('tea');
  assert.equal(entry.state, 'stale');
});

it('sets two stamps apart', async () => {
  const memo = new Memo();
  memo.put('tea');
  await rest(5); // want "note: .*to let time pass"
  memo.put('milk');
  assert.deepEqual(memo.newestFirst(), ['milk', 'tea']);
});

it.skip('never runs', async () => {
  await rest(80); // want "note: .*in a skipped test"
  assert.ok(new Kettle().isHot());
});

it('should not boil twice', async () => {
  const kettle = new Kettle();
  await rest(80); // want "warning: "
  assert.ok(kettle.isFull());
  kettle.boil();
  await rest(80); // want "note: "
  assert.equal(kettle.whistles(), 1);
});

async function staysCold(kettle) {
  kettle.unplug();
  await rest(80);
  assert.equal(kettle.isHot(), false);
}

it('leaves the wait to a helper', async () => {
  await staysCold(new Kettle()); // want "note: "
});
