import { setTimeout as rest } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { Kettle } from './kettle';

it('whistles once', async () => {
  const whistle = vi.fn();
  new Kettle(whistle).boil();
  await expect.poll(() => whistle).toHaveBeenCalled();
  await rest(200); // want "note: .*absent or unchanged"
  expect(whistle).toHaveBeenCalledOnce();
});

it('gives up after two tries', async () => {
  const ignite = vi.fn();
  await expect(new Kettle().light(ignite)).rejects.toThrow('damp');
  await rest(200); // want "note: .*absent or unchanged"
  expect(ignite).toHaveBeenCalledTimes(2);
});

it('clicks off after the whistle', async () => {
  const [whistle, click] = [vi.fn(), vi.fn()];
  new Kettle(whistle, click).boil();
  await expect.poll(() => whistle).toHaveBeenCalled();
  await rest(200); // want "warning: "
  expect(click).toHaveBeenCalled();
});

it('is half way', async () => {
  const kettle = new Kettle().boil();
  await rest(200); // want "note: .*to let time pass"
  expect(kettle.heat).toBeGreaterThan(40);
  expect(kettle.heat).toBeLessThan(60);
});

it('is muffled by its cosy', async () => {
  const kettle = new Kettle('cosy');
  kettle.on('whistle', () => {
    throw new Error('heard');
  });
  kettle.boil();
  await rest(200); // want "note: .*only gives a failure time to show"
});
