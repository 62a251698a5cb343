import { screen, waitFor } from '@testing-library/react';
import {  } from './shop';

test('enables', async () => {
  await waitFor(async () => { // want "waits by itself"
    const pay = await screen.findByText('Pay');
    expect(pay).toBeEnabled();
  });
});
