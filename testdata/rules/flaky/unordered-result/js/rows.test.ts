import { expect, test } from 'vitest';
import { db, Grain } from './db';

test('lists', async () => {
  expect(await db('grains').where({ dry: true }).pluck('name')).toEqual(['oats', 'rye']); // want "note: .*orderBy"
  expect(await db('grains').orderBy('name').pluck('name')).toEqual(['oats', 'rye']);
  expect((await Grain.findAll()).map((grain) => grain.name)).toEqual(['oats', 'rye']); // want "note: "
  expect(await Grain.findAll({ order: ['name'] })).toEqual(['oats', 'rye']);
});
