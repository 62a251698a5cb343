import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('lists lamps', async () => {
  render(<Shop />);
  expect(screen.queryByText('Sold')).toBe(null); // want "an element's presence"
  const lamp = await screen.findByText('Lamp');
  expect(lamp).toBeTruthy(); // want "an element's presence"
  expect(screen.queryByText('Desk')).toHaveLength(1); // want "an element's presence"
  expect(screen.queryAllByText('Lamp')).not.toBeNull(); // want "gives a list"
  expect(screen.queryAllByText('Lamp')).toHaveLength(1);
  expect(catalogue.findById(7)).toBeNull();
});
