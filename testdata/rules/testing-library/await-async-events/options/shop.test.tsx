import { fireEvent, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import {  } from './shop';

test('pays', async () => {
  fireEvent.click(screen.getByText('Pay')); // want "before the component has updated"
  userEvent.click(screen.getByText('Pay'));
});
