// Each test has a safe fix.
import { render, screen, waitFor } from '@testing-library/react';
import { Order } from './Order';

test('presence', () => {
  render(<Order />);
  expect(screen.queryByText('Terms')).toBeInTheDocument();
});

test('fails: presence', () => {
  render(<Order />);
  expect(screen.queryByText('Help')).toBeInTheDocument();
});

test('not null', () => {
  render(<Order />);
  expect(screen.queryByText('Terms')).not.toBeNull();
});

test('fails: not null', () => {
  render(<Order />);
  expect(screen.queryByText('Lamp')).not.toBeNull();
});

test('an element of a list', () => {
  render(<Order />);
  expect(screen.queryAllByText('Lamp')[1]).toBeTruthy();
});

test('fails: an element of a list', () => {
  render(<Order />);
  expect(screen.queryAllByText('Lamp')[2]).toBeTruthy();
});

test('absence', () => {
  render(<Order />);
  expect(screen.queryByText('Help')).toBeNull();
});

test('fails: absence', () => {
  render(<Order />);
  expect(screen.queryByText('Terms')).toBeFalsy();
});

test('a wait for an element', async () => {
  render(<Order />);
  await waitFor(() => screen.getByText('Ready'), { timeout: 5000 });
});

test('fails: a wait for an element', async () => {
  render(<Order />);
  await waitFor(() => screen.getByText('Never'));
});

test('a last awaited query', async () => {
  render(<Order />);
  await screen.getByText('Terms');
});

test('fails: a last awaited query', async () => {
  render(<Order />);
  await screen.getByText('Help');
});

test('an attribute', () => {
  render(<Order />);
  expect(screen.getByRole('link').getAttribute('href')).toBe('/terms');
});

test('fails: an attribute', () => {
  render(<Order />);
  expect(screen.getByRole('link').getAttribute('href')).toBe('terms');
});

test('a part of an attribute', () => {
  render(<Order />);
  expect(screen.getByRole('link').getAttribute('href')).toContain('term');
});

test('fails: a part of an attribute', () => {
  render(<Order />);
  expect(screen.getByRole('link').getAttribute('rel')).toMatch(/next/);
});

test('a missing attribute', () => {
  render(<Order />);
  expect(screen.getByRole('link').getAttribute('rel')).toBeNull();
});

test('fails: a missing attribute', () => {
  render(<Order />);
  expect(screen.queryByRole('img').hasAttribute('alt')).toBe(false);
});

test('a class', () => {
  render(<Order />);
  expect(screen.getByRole('link').classList.contains('link')).toBe(true);
});

test('fails: a class', () => {
  render(<Order />);
  expect(screen.getByRole('link').classList).toContain('active');
});

test('focus', () => {
  render(<Order />);
  expect(document.activeElement).toBe(screen.getByRole('textbox'));
});

test('fails: focus', () => {
  render(<Order />);
  expect(document.activeElement).not.toBe(screen.getByRole('textbox'));
});

test('a double negative', () => {
  render(<Order />);
  expect(screen.getByRole('textbox')).not.toBeDisabled();
});

test('fails: a double negative', () => {
  render(<Order />);
  expect(screen.getByRole('button')).not.toBeDisabled();
});

test('destructured queries', async () => {
  const { getByRole, queryByRole, queryByText } = render(<Order />);
  expect(queryByText('Terms')).toBeTruthy();
  expect(queryByText('Help')).not.toBeInTheDocument();
  expect(queryByRole('link')).toBeInTheDocument();
  await waitFor(() => getByRole('heading'), { timeout: 5000 });
});
