// The obvious fix changes the result of each of these, so it must not count as safe.
import { fireEvent, render, screen, waitFor, within } from '@testing-library/react';
import { Order } from './Order';

test('null is defined', () => {
  render(<Order />);
  expect(screen.queryByText('Help')).toBeDefined();
});

test('a missing element of a list is not null', () => {
  render(<Order />);
  expect(screen.queryAllByText('Help')[0]).not.toBeNull();
});

test('fails: getBy throws before absence is checked', () => {
  render(<Order />);
  expect(screen.getByText('Help')).not.toBeInTheDocument();
});

test('a wait for queryBy returns at once', async () => {
  render(<Order />);
  await waitFor(() => screen.queryByText('Never'));
});

test('a promise is truthy', () => {
  render(<Order />);
  expect(screen.findByText('Never').catch(() => {})).toBeTruthy();
});

test('an awaited query gives promises a turn', async () => {
  render(<Order />);
  let settled = false;
  Promise.resolve().then(() => (settled = true));
  await screen.getByText('Terms');
  expect(settled).toBe(true);
});

test('an awaited event gives promises a turn', async () => {
  render(<Order />);
  let settled = false;
  Promise.resolve().then(() => (settled = true));
  await fireEvent.click(screen.getByRole('textbox'));
  expect(settled).toBe(true);
});

test('a class name is a part of another', () => {
  render(<Order />);
  expect(screen.getByRole('link').className).toContain('active');
});

test('a fieldset disables without the attribute', () => {
  render(<Order />);
  expect(screen.getByRole('button')).not.toHaveAttribute('disabled');
});

test('no element is not the focused one', () => {
  render(<Order />);
  expect(document.activeElement).not.toBe(screen.queryByText('Help'));
});

test('an element outlives its document', () => {
  const { unmount } = render(<Order />);
  const terms = screen.getByText('Terms');
  const form = screen.getByRole('form');
  unmount();
  expect(terms).not.toBeNull();
  expect(within(form).getByText('Pay')).toBeTruthy();
});

test('fails: an attribute is not undefined', () => {
  render(<Order />);
  const { href } = {};
  expect(screen.getByRole('link').getAttribute('href')).toBe(href);
});
