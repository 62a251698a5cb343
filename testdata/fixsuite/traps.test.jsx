// The ESLint plugins' fix changes the result of each of these. No fix of testvet may, safe or not.
import { render, screen } from '@testing-library/react';
import { Order } from './Order';

test('fails: exact text is not a part of the text', () => {
  render(<Order />);
  expect(screen.getByRole('status').textContent).toBe('2');
});

test('aria-valuenow is text', () => {
  render(<Order />);
  expect(screen.getByRole('slider')).toHaveAttribute('aria-valuenow', '432');
});

test('a required input has no aria-required', () => {
  render(<Order />);
  expect(screen.getByRole('textbox')).not.toHaveAttribute('aria-required');
});

test('an inline colour keeps its name', () => {
  render(<Order />);
  expect(screen.getByRole('status').style.color).toBe('red');
});

test('a plain object has style and textContent', () => {
  const cell = { style: { width: '4px' }, textContent: 'Lamp' };
  expect(cell.style.width).toBe('4px');
  expect(cell.textContent).toBe('Lamp');
});

test('a service has an asynchronous getBy method', async () => {
  const tariffs = { getByStrategy: async () => 'flat', getByTitle: async () => 'night' };
  expect(await tariffs.getByStrategy(1)).toBe('flat');
  expect(await tariffs.getByTitle('Night')).toBe('night');
});

test('a list of two is not null', () => {
  render(<Order />);
  expect(screen.queryAllByText('Lamp')).not.toBeNull();
});
