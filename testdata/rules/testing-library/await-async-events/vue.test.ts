import { fireEvent, screen } from '@testing-library/vue';

test('updates on the next tick', async () => {
  fireEvent.click(screen.getByText('Lamp')); // want "nothing waits"
});
