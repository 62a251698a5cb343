import { render, screen, waitFor } from '@testing-library/react';

test('lists', () => {
  document.querySelector('ul'); // want "structure of the DOM"
  screen.getByRole('list').closest('nav');
});
