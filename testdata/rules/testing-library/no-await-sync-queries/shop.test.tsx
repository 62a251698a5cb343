import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('lists lamps', async () => {
  const { queryAllByRole } = render(<Shop />);
  expect(await queryAllByRole('row')).toHaveLength(2); // want "looks once"
  screen.getByText('Lamp').then(() => {}); // want "looks once"
  await catalogue.getByTitle('Lamp');
  await screen.findByText('Lamp');
  await screen.getByText('Pay'); // want "looks once"
});
