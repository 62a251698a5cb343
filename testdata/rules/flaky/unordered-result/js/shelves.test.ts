import { expect, it } from 'vitest';
import { db, scan } from './shelves';

it('collects as promises settle', async () => {
  const titles = [];
  await Promise.all(['a', 'b'].map(async (shelf) => titles.push(await scan(shelf))));
  expect(titles).toHaveLength(2);
  expect(titles).toEqual(['Poems', 'Plays']); // want "depends on the order.*sort both sides"
  titles.sort();
  expect(titles).toEqual(['Plays', 'Poems']);
});

it('collects in order', () => {
  const titles = [];
  ['a', 'b'].forEach((shelf) => titles.push(scan(shelf)));
  expect(titles).toEqual(['Poems', 'Plays']);
});

it('queries', async () => {
  const books = await db.book.findMany({ where: { lent: true } });
  expect(books.map((book) => book.id)).toEqual([1, 2]); // want "orderBy"
  expect(books.map((book) => book.id)).toEqual([1]);
  expect(await db.book.findMany({ orderBy: { id: 'asc' } })).toEqual([{ id: 1 }, { id: 2 }]);
});
