import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('can pay', async () => {
  render(<Shop />);
  const pay = screen.getByRole('button');
  expect(pay).not.toBeDisabled(); // want "roundabout way to write `toBeEnabled`"
  expect(pay).not.toHaveAttribute('disabled'); // want "not the element's state"
  expect(pay.disabled).toBeTruthy(); // want "shows a boolean"
  expect(pay).toHaveAttribute('aria-disabled', 'true');
});
