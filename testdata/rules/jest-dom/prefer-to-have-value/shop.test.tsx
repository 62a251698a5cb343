import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('remembers', async () => {
  render(<Shop />);
  expect((screen.getByRole('textbox') as HTMLInputElement).value).toBe('Ines'); // want "current value"
  expect(screen.getByLabelText('City')).toHaveAttribute('value', 'Oslo'); // want "current value"
  expect(screen.getByLabelText('Amount')).toHaveAttribute('value', '3'); // want "current value"
  expect(screen.getByRole('slider')).toHaveAttribute('aria-valuenow', '40'); // want "current value"
  expect(screen.getByRole('checkbox').value).toBe('on');
  expect(catalogue).toHaveProperty('value', 3);
});
