import { render } from '@testing-library/react';
import { Badge } from './badge';

test('adds the classes that it is given', () => {
  const { container } = render(<Badge className="wide mt-8" />);
  expect(container.firstChild).toHaveClass('mt-8');
  expect(container.firstChild).toHaveClass('p-2'); // want "utility class"
});
