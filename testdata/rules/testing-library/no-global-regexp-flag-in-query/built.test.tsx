import { screen } from '@testing-library/react';

test('builds its patterns', () => {
  screen.getByText(new RegExp(name, 'gi')); // want "the `g` flag"
  screen.getByText(new RegExp('eggs', 'i'));
  screen.getByText(new RegExp('eggs', flags));
});
