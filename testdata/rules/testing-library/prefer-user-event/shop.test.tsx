import { createEvent, fireEvent, render, screen } from '@testing-library/react';
import { Shop } from './shop';

test('pays', async () => {
  render(<Shop />);
  const pay = screen.getByText('Pay');
  fireEvent.mouseOver(pay); // want "one `mouseOver` event"
  fireEvent(pay, createEvent.click(pay)); // want "one `click` event"
  fireEvent.scroll(pay);
});
