import { screen } from '@testing-library/react';
import {  } from './shop';

test('pays', async () => {
  expect(screen.queryByText('Pay')).toBeTruthy();
  expect(screen.getByText('Sold')).toBeNull(); // want "cannot pass"
});
