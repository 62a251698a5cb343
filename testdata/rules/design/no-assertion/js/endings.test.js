import { test } from 'node:test';
import { hatch } from './hatch';

test('rings when it opens', (t, end) => {
  hatch.once('ring', () => end());
  hatch.open();
});

test('does not ring when locked', () => { // want "note: .*checks nothing"
  hatch.once('ring', () => {
    throw new Error('it rang');
  });
  hatch.lock();
});

test('wakes whoever waits', async () => { // want "note: .*checks nothing"
  const waiting = hatch.whenOpen();
  hatch.open();
  await waiting;
});

test('opens from inside', async () => { // want "note: .*checks nothing"
  await hatch.open();
});

test('returns the way out', async () => { // want "warning: .*checks nothing"
  const way = await hatch.open();
});

test('does not ring for staff', () => { // want "note: .*checks nothing"
  stub(hatch, 'ring').throws(new Error('it rang'));
  hatch.openForStaff();
});

test('opens in the end', () => { // want "note: .*checks nothing"
  for (;;) {
    if (hatch.rattle()) return;
  }
});

test('rings at last', () => {
  const { promise, resolve } = Promise.withResolvers();
  hatch.once('ring', resolve);
  hatch.open();
  return promise;
});

test('rings behind the wall', async () => {
  const rung = Promise.withResolvers();
  hatch.once('ring', rung.resolve);
  await rung.promise;
});

test('rings unheard', () => { // want "warning: .*checks nothing"
  const { resolve } = Promise.withResolvers();
  hatch.once('ring', resolve);
});

test('drops its listeners when sealed', () => { // want "note: .*checks nothing"
  hatch.once('ring', () => {
    throw new Error('must never ring');
  });
  hatch.seal();
});

test('closes when it is forced', (t, end) => {
  hatch.open();
  hatch.close(true, end);
});

test('frees its lock when a reader leaves', async () => { // want "note: .*checks nothing"
  for await (const knock of hatch.knocks()) {
    break;
  }
});

test('uses the spare key if the hook is empty', (t) => { // want "note: .*checks nothing"
  t.after(() => {
    hatch.hang();
  });
  hatch.open();
});

test('throws for a bent key', () => { // want "warning: .*checks nothing"
  try {
    hatch.open('bent');
  } catch {}
});
