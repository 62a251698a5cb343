import { fireEvent, screen } from '@testing-library/vue';

test('updates on the next tick', async () => {
  await fireEvent.click(screen.getByText('Lamp'));
});
