import { fireEvent, screen } from '@testing-library/react';
import {  } from './shop';

test('pays', async () => {
  fireEvent.change(screen.getByRole('textbox'));
  fireEvent.click(screen.getByText('Pay')); // want "one `click`"
});
