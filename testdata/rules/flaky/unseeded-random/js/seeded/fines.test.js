import { faker } from '@faker-js/faker';
import { fine } from '../fines';

it('is seeded by a setup file that a script names', () => {
  expect(fine(faker.number.int(30))).toBe(0);
});
