import { screen } from '@testing-library/dom';

test('needs no framework', () => {
  screen.getByRole('list');
});
