import { fireEvent, render, screen } from '@testing-library/react';
import { Shop, onPay } from './shop';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test('shows the price', async () => {
  const { getByText } = render(<Shop />);
  await sleep(200); // want "a fixed 200ms"
  expect(getByText('40')).toBeInTheDocument();
  await new Promise((resolve) => setTimeout(resolve, 300)); // want "a fixed 300ms"
  fireEvent.click(screen.getByRole('button'));
});

test('counts the items', async () => {
  render(<Shop />);
  await sleep(200); // want "a fixed 200ms"
  expect(screen.getByRole('status')).toHaveTextContent('2');
  await sleep(200); // want "a fixed 200ms"
  expect(await screen.findByText('Paid')).toBeVisible();
});

test('does not pay by itself', async () => {
  render(<Shop />);
  await sleep(200); // want "a fixed 200ms"
  expect(screen.getByRole('status')).not.toHaveTextContent('Paid');
  await sleep(200); // want "a fixed 200ms"
  expect(onPay).toHaveBeenCalledTimes(1);
});
