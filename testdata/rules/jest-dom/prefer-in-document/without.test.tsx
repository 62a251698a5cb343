import { screen } from '@testing-library/react';

test('has no jest-dom', () => {
  expect(screen.queryByText('Sold')).toBeNull();
});
