import { screen } from '@testing-library/react';
import {  } from './shop';

test('pays', async () => {
  expect(screen.getByText('Pay')).toHaveFocus(); // want "goes with `queryBy"
  expect(screen.queryByText('Pay')).toBeVisible();
});
