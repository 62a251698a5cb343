import { screen } from '@testing-library/react';
import {  } from './shop';

test('pays', async () => {
  await screen.findByText('Pay');
  expect(screen.getByText('Pay')).toBeTruthy(); // want "has chosen `toBeInTheDocument`"
  expect(screen.getByText('Pay')).toBeInTheDocument();
});
