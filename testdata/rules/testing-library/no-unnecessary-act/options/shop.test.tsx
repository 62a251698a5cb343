import { act, fireEvent, screen } from '@testing-library/react';
import {  } from './shop';

test('pays', async () => {
  act(() => { // want "not needed"
    fireEvent.click(screen.getByText('Pay'));
    jest.runAllTimers();
  });
});
