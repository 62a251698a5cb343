import { expect, it } from 'vitest';

it('is padded', () => {
  const card = document.body;
  expect(card.classList.contains('px-4')).toBe(true); // want "px-4"
  expect(card.getAttribute('class')).toContain('px-4'); // want "px-4"
  expect(card).toHaveAttribute('class', 'card px-4'); // want "px-4"
  expect(card).toHaveClass(/px-4/); // want "px-4"
  expect(card).toHaveAttribute('id', 'px-4');
});
