import test, { type ExecutionContext } from 'ava';
import { firstValueFrom } from 'rxjs';
import { stamp, stamps } from './stamp';

const isInked = (t: ExecutionContext) => t.is(stamp(), 'ink');

test.serial('inks the card', (t) => {
  t.is(stamp(), 'ink');
});

test.serial.failing('inks it twice', (t) => isInked(t));

test('emits a stamp', async () => {
  await firstValueFrom(stamps);
});

test.serial('inks the slip', () => { // want "checks nothing"
  stamp();
});
