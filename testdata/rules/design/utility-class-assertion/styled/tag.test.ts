import { expect, test } from 'vitest';

test('marks an overdue loan', () => {
  expect(tag).toHaveClass('bg-red-500'); // want "warning: "
});
