import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { settle } from '../test/helpers';
import { Booking } from './Booking';

test('books a bike', async () => {
  render(<Booking />);
  await userEvent.click(screen.getByTestId('book'));
  await settle();
  expect(screen.getByRole('status').textContent).toBe('Bike 7 is yours');
});
