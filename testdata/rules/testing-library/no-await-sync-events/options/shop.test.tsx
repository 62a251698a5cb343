import { fireEvent, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import {  } from './shop';

test('pays', async () => {
  await userEvent.tab(); // want "returns no promise"
  await userEvent.keyboard('a', { delay: 5 });
  await fireEvent.click(screen.getByText('Pay'));
});
