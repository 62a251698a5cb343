import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('fills the meter', async () => {
  render(<Shop />);
  const meter = screen.getByRole('meter');
  expect(meter.style.width).toBe('50%'); // want "the inline `style`"
  expect(meter.style.color).toBe('red'); // want "the inline `style`"
  expect(meter.style.top).toBe(''); // want "the inline `style`"
  expect(meter).toHaveAttribute('style', 'width: 50%;'); // want "the inline `style`"
  expect(catalogue.style.width).toBe('50%');
});
