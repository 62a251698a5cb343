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

test('fails: a default is not an inline style', () => {
  render(<Order />);
  expect(screen.getByRole('form').style.display).toBe('block');
});

test('fails: a part of a class name is there', () => {
  render(<Order />);
  expect(screen.getByRole('link').className).not.toContain('active');
});

test('fails: an expected value is undefined', () => {
  render(<Order />);
  const links = {};
  expect(screen.getByRole('link').getAttribute('href')).toBe(links.terms);
});

test('fails: an element was there before it left', () => {
  const { unmount } = render(<Order />);
  const terms = screen.queryByText('Terms');
  unmount();
  expect(terms).toBeNull();
});

test('MathML has attributes', () => {
  render(<math><mn mathsize="2em">7</mn></math>);
  expect(screen.getByText('7').getAttribute('mathsize')).toBe('2em');
});

test('a radio button has a value', () => {
  render(<input type="radio" value="express" readOnly />);
  expect(screen.getByRole('radio')).toHaveAttribute('value', 'express');
});

test('an option is checked by hand', () => {
  render(<div role="tab" aria-checked="true" />);
  expect(screen.getByRole('tab')).toHaveAttribute('aria-checked', 'true');
});

test('a pattern needs its g flag elsewhere', () => {
  render(<Order />);
  const terms = /Terms/g;
  screen.queryAllByText(terms);
  expect([...'Terms'.matchAll(terms)]).toHaveLength(1);
});
