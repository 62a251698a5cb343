import { ANIMATION_MS, rest } from '@library/kit';
import { freezeEachTest } from '@support/clock';
import * as waits from '@support/waits.cjs';
import { describe, expect, it, vi } from 'vitest';
import { desk } from './desk';

it('follows workspaces, re-exports, defaults and constants', async () => {
  await rest(); // want "warning: `rest` waits a fixed 40ms.*vi.waitFor"
  await rest(ANIMATION_MS * 2); // want "fixed 700ms"
  await rest(desk.delay); // want "waits a fixed time"
  await rest(0);
});

it('follows CommonJS', async () => {
  await waits.delay(15); // want "fixed 15ms"
  await waits.tick();
  await waits.eventually(async () => {
    await rest(5);
    return desk.open;
  });
  await waits.withShelf(async () => {
    await rest(5); // want "fixed 5ms"
  });
});

it('words the advice by what follows', async () => {
  await rest(); // want "note: .*absent or unchanged.*vi.useFakeTimers"
  expect(desk.remind).not.toHaveBeenCalled();
  await rest(); // want "note: .*before a step that waits by itself; wait for the state"
  await vi.waitFor(() => expect(desk.open).toBe(true));
});

it('tells rounds from polling', async () => {
  for (const book of desk.books) {
    await rest(); // want "warning"
    expect(book.due).toBe(true);
  }
  for (let round = 0; round < 3; round++) {
    desk.ring();
    await rest(); // want "note"
  }
  while (!desk.open) await rest();
});

it('spares latency, time limits and shadowed names', async () => {
  desk.fetchBook = async () => {
    await rest(30);
  };
  await Promise.race([desk.opened, rest(500)]);
  await new Promise((resolve) => {
    desk.once('open', resolve);
    setTimeout(resolve, 500);
  });
  {
    const rest = (hours: number) => desk.close(hours);
    await rest(8);
  }
});

it('finds the callback style', (done) => {
  setTimeout(() => { // want "fixed 100ms"
    expect(desk.open).toBe(true);
    done();
  }, 100);
});

it('knows which fake timers keep ticking', async () => {
  vi.useFakeTimers({ shouldAdvanceTime: true });
  await rest(); // want "fixed 40ms"
  vi.useFakeTimers();
  await rest();
  vi.useRealTimers();
  await rest(); // want "fixed 40ms"
});

describe('with hooks that a helper adds', () => {
  freezeEachTest();

  it('is on a fake clock', async () => {
    await rest();
  });
});

it('sees a wait that is awaited later or among others', async () => {
  const cooled = rest(); // want "fixed 40ms"
  await Promise.all([desk.open(), rest(9)]); // want "fixed 9ms"
  await cooled;
  const slowAnswer = rest();
  desk.answerWith(slowAnswer);
});

it('waits for a second call after the first', async () => {
  await vi.waitFor(() => expect(desk.remind).toHaveBeenCalled());
  await rest(); // want "note: .*absent or unchanged"
  expect(desk.remind).toHaveBeenCalledTimes(1);
});
