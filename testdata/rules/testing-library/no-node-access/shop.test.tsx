import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  const [first] = screen.getAllByRole('row');
  expect(first.children).toHaveLength(2); // want "`children` ties the test"
  expect(first.closest('table')).toBeVisible(); // want "`closest`"
  expect(document.body.lastChild).toBeVisible(); // want "`lastChild`"
  screen.getByText('Pay').click(); // want "skips the events"
  first.focus();
  expect(catalogue.children).toHaveLength(2);
  expect(catalogue.parentNode).toBeNull();
  catalogue.select();
});
