import { render } from '@testing-library/react';
import { Shop } from './shop';

test('draws', async () => {
  const { container } = render(<Shop />);
  container // want "`querySelector`"
    .querySelector('svg');
  container.contains(document.body); // want "`contains`"
});
