import { render, screen } from '@testing-library/react';
import { expect, test } from 'vitest';

test('says that it is closed', () => {
  render(<p data-testid="hours">Closed today</p>);
  expect(screen.getByTestId('hours')).toHaveTextContent('Closed today'); // want "note: .*getByText"
  expect(screen.getByTestId('hours')).toBeVisible(); // want "warning: .*getByText"
});
