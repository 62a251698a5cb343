import { firstValueFrom, timer } from 'rxjs';
import { expect, test } from 'vitest';
import { doorbell } from './doorbell';

function doze(ms: number) {
  const { promise, resolve } = Promise.withResolvers<void>();
  setTimeout(resolve, ms);
  return promise;
}

test('rings once', (done) => {
  doorbell.on('ring', () => {
    setTimeout(() => { // want "`setTimeout` waits a fixed 40ms"
      expect(doorbell.rings).toBe(1);
      done();
    }, 40);
    setTimeout(() => doorbell.release(), 5); // want "note: .*5ms"
  });
});

test('rings in time', (done) => {
  const limit = setTimeout(() => done(), 900);
  setTimeout(() => done(new Error('no ring')), 800);
  setTimeout(() => expect(true).toBe(false), 700);
  doorbell.on('ring', () => {
    clearTimeout(limit);
    done();
  });
});

test('falls silent', () =>
  new Promise<void>((done) => {
    doorbell.press();
    setTimeout(() => { // want "`setTimeout` waits a fixed 60ms"
      expect(doorbell.ringing).toBe(false);
      done();
    }, 60);
  }));

test('recharges', async () => {
  await doze(30); // want "waits a fixed 30ms"
  await firstValueFrom(timer(20)); // want "waits a fixed 20ms"
  await firstValueFrom(doorbell.charge);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10); // want "waits a fixed 10ms"
  Atomics.wait(doorbell.shared, 0, 0, 10);
  expect(doorbell.ready).toBe(true);
});
