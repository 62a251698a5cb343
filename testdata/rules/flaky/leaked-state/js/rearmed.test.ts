import { expect, test, vi } from 'vitest';

test('a spy that a deferred step points back', ({ onTestFinished }) => {
  const scroll = vi.spyOn(window, 'scrollTo').mockImplementation(() => {});
  onTestFinished(() => scroll.mockImplementation(quietScroll));
  expect(jump()).toBe(0);
});

test('a spy that is only read', () => {
  const print = vi.spyOn(window, 'print').mockImplementation(() => {}); // want "never put back"
  expect(print.mock.calls.at(0)).toBe(undefined);
});

test('jumps', () => {
  expect(jump()).toBe(0);
});
