import { within } from '@testing-library/dom'; // want "@testing-library/react"
import { render } from '@testing-library/react';

test('lists lamps', () => {
  within(render(<ul />).container).getByRole('list');
});
