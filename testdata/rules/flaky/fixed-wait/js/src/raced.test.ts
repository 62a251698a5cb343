import { setTimeout as delay } from 'node:timers/promises';
import { kettle } from './kettle';

test('boils in time', async () => {
  await Promise.race([
    kettle.boiled(),
    (async () => {
      await delay(900);
      throw new Error('still cold');
    })(),
  ]);
  await delay(900); // want "waits a fixed 900ms"
  expect(kettle.isOn()).toBe(false);
});
