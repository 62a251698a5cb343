import { act, fireEvent, render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { Shop, catalogue } from './shop';

test('pays', async () => {
  act(() => { // want "not needed around `render`"
    render(<Shop />);
  });
  await act(() => userEvent.click(screen.getByText('Pay'))); // want "not needed around `userEvent.click`"
  await act(async () => {}); // want "an empty `act`"
  act(() => screen.getByText('Pay').focus());
  act(() => {
    fireEvent.click(screen.getByText('Pay'));
    jest.runAllTimers();
  });
  act(() => {
    catalogue.render(<Shop />);
  });
});
