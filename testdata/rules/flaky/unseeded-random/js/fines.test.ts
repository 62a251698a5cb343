import { fakerDE as faker } from '@faker-js/faker';
import Chance from 'chance';
import sample from 'lodash/sample';
import { card, fine, page, shelf } from './fines';
import { between, uniqueTitle } from './test-support';

it('decides the outcome', () => {
  const days = between(1, 30); // want "warning: `between` is not seeded"
  expect(fine(days)).toBe(0);
  expect(fine(sample([1, 99]))).toBe(0); // want "warning"
  expect(fine(new Chance().integer())).toBe(0); // want "new Chance.1."
  expect(fine(new Chance(7).integer())).toBe(0);
});

it('warns once for a library', () => {
  faker.seed(Date.now());
  expect(fine(faker.number.int(30))).toBe(0); // want "warning.*faker.seed"
  expect(fine(faker.number.int(60))).toBe(0); // want "note"
  expect(page()).not.toContain(faker.person.firstName()); // want "note"
});

it('only steers', () => {
  if (Math.random() > 0.5) shelf.dust(); // want "note"
  const days = Math.random() * 30; // want "note"
  expect(fine(days)).toBe(days * 2);
});

it('leaves names, round trips and unused fields alone', () => {
  expect(shelf.add(uniqueTitle()).ok).toBe(true);
  expect(shelf.add(faker.lorem.words()).ok).toBe(true);
  expect(shelf.add({ id: Math.random() }).ok).toBe(true);
  const age = faker.number.int(99);
  expect(card({ age }).age).toBe(age);
  expect(card({ age: faker.number.int(99) }).colour).toBe('blue');
  shelf.invalidate(Math.random());
  console.log(Math.random() * 10);
});
