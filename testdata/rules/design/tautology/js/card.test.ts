import { screen } from '@testing-library/dom';
import { card } from './card';

it('has one empty check', () => {
  expect(screen.queryByText('Valid')).toBeDefined(); // want "error.*null is defined"
});

it('has several', () => {
  const { loans } = card();
  expect(false).toBeFalsy(); // want "warning.*constant"
  expect('card').toBeDefined(); // want "constant"
  expect(loans[0]).toBe(loans[0]); // want "with itself"
  expect(screen.queryAllByRole('row')).not.toBeNull(); // want "object even when"
  expect(loans.length).toBeGreaterThanOrEqual(0); // want "below zero"
  expect(screen.queryByText('Valid')).not.toBeNull();
  expect(card()).toBe(card());
  expect(true).toBe(false);
});

it('marks that a callback ran', () => {
  expect.assertions(1);
  card(() => expect(true).toBe(true));
});

test('a chain that can end early gives undefined', () => {
  const card = document.querySelector('.card');
  expect(card?.querySelectorAll('li')).toBeDefined();
  expect(card?.firstElementChild.getAttribute('id')).toBeDefined();
});

test('a function is truthy, unless it is polled', async () => {
  expect(() => screen.getByRole('img')).toBeTruthy(); // want "a function"
  await expect.poll(() => card.isShown()).toBe(true);
  await expect.poll(() => card.title()).toBeDefined();
});

test('the Suit type takes hearts', () => {
  const suit: Suit = 'hearts';
  expect(suit).toBe('hearts'); // want "note: "
});
