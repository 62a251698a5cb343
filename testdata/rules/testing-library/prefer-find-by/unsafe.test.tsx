import { render, screen } from '@testing-library/react';
import { waitFor } from '@testing-library/dom';
import { Shop } from './shop';

test('names the offer', async () => {
  let offer;
  render(<Shop onOffer={(name) => { offer = name; }} />);
  await waitFor(() => screen.getByText(offer)); // want "a longer way"
  await waitFor(() => screen.getByPrice('12')); // want "a longer way"
});
