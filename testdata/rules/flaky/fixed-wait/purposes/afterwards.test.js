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

it('is still on before its cut-off', async () => {
  const kettle = new Kettle({ cutOff: 500 });
  await rest(300); // want "note: "
  expect(kettle.isOn()).toBe(true);
});

it('goes off at its cut-off', async () => {
  const kettle = new Kettle({ cutOff: 250 });
  expect(kettle.light).toBe('red');
  await rest(300); // want "warning: "
  expect(kettle.light).toBe('green');
});

it('has one cup, and then has one cup', async () => {
  const tray = new Kettle().serve();
  expect(tray.isLaid).toBe(true);
  await rest(300); // want "note: "
  expect(tray.cups).toBe(1);
});

it('lingers with no check at all', async () => {
  new Kettle().boil();
  await rest(300); // want "note: .*last check"
});
