const assert = require('node:assert');
const { execSync, spawn } = require('node:child_process');
const { setTimeout: rest } = require('node:timers/promises');
const { Kettle, Memo, Tap } = require('./kettle');

it('keeps two actions apart', async () => {
  const kettle = new Kettle();
  kettle.fill('cold');
  await rest(80); // want "note: .*between two actions, and no check shows what it waits for"
  kettle.add('tea');
  assert.equal(kettle.colour(), 'brown');
});

it('waits for what it has started', async () => {
  const tap = new Tap();
  tap.open();
  await rest(80); // want "warning: .*the state that the next steps need"
  tap.pour('cup');
  assert.equal(tap.poured(), 'cup');
});

it('stops the work before it looks', async () => {
  const tap = new Tap('drip');
  await rest(80); // want "warning: "
  tap.shut();
  assert.equal(tap.poured(), 'drop');
});

it('searches what has come', async () => {
  const kettle = new Kettle('on');
  await rest(80); // want "warning: .*wait for the condition"
  assert.ok(kettle.sounds.some((sound) => sound.includes('whistle')));
});

it('lingers', async () => {
  assert.ok(new Kettle().isHot());
  await rest(80); // want "note: .*after the test's last check"
});

it('stops short of a lifetime, and then goes past it', async () => {
  const memo = new Memo({ lifetime: 400 });
  await rest(250); // want "note: .*to let time pass"
  const early = memo.read('tea');
  await rest(250); // want "warning: "
  assert.equal(early + memo.state, 'tea stale');
});

it('outlasts a span with a unit', async () => {
  const memo = new Memo({ lifetime: '90ms' });
  await rest(120); // want "note: .*to let time pass"
  const entry = memo.read('tea');
  assert.equal(entry.state, 'stale');
});

it('outlasts a span in seconds', async () => {
  const memo = new Memo({ lifetime: 2 });
  await rest(2100); // want "note: .*to let time pass"
  const entry = memo.read('tea');
  assert.equal(entry.state, 'stale');
});

it('brews once the ttl is over', async () => {
  const kettle = new Kettle('on');
  await rest(80); // want "note: "
  assert.ok(kettle.isHot());
});

it('has a program sleep', () => {
  const kettle = new Kettle('on');
  spawn('sleep', ['60']);
  execSync('sleep 0.5'); // want "warning: `execSync` waits a fixed 500ms"
  assert.ok(kettle.isHot());
});

function spin(length) {
  const end = Date.now() + length;
  while (Date.now() < end);
}

it('spins', () => {
  const kettle = new Kettle('on');
  const start = performance.now();
  while (performance.now() - start < 30) {} // want "note: .*30ms to let time pass"
  spin(40); // want "note: `spin` waits a fixed 40ms to let time pass"
  while (Date.now() < start + 30 && !kettle.isHot()) {}
  assert.ok(kettle.isHot());
});

it('looks at set moments', async () => {
  const kettle = new Kettle('on');
  (async () => {
    await rest(300); // want "note: .*to let time pass"
    assert.equal(kettle.sound(), 'hum');
  })();
  await kettle.boiled();
});

it('outlasts a lifetime in a timer', (done) => {
  const memo = new Memo({ ttl: 1 });
  setTimeout(() => { // want "note: .*to let time pass"
    memo.read('tea').then((entry) => {
      assert.equal(entry.state, 'stale');
      done();
    });
  }, 2000);
});

it('has waited already, and waits for more', async () => {
  const kettle = new Kettle('on');
  await kettle.waitUntilHot();
  await rest(80); // want "note: .*absent or unchanged"
  assert.ok(kettle.isHot());
  assert.equal(kettle.isDry(), false);
});

it('counts ticks', async () => {
  const tap = new Tap('drip');
  await rest(3000); // want "warning: .*a timer's ticks, move time on with `sinon"
  assert.equal(tap.drops, 3);
});

it('takes as long as it is asked to', (done) => {
  new Kettle().replaceTimer((length, ring) => {
    setTimeout(() => { // want "note: .*to let time pass"
      assert.ok(ring());
      done();
    }, length);
  });
});
