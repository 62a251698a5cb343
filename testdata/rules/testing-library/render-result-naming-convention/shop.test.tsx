import { render } from '@testing-library/react';
import { Shop, catalogue } from './shop';

const open = () => render(<Shop />);

test('lists lamps', async () => {
  const wrapper = render(<Shop />); // want "`wrapper` holds the helpers"
  const page = open(); // want "`page` holds"
  const view = render(<Shop />);
  const { unmount } = render(<Shop />);
  const markup = catalogue.renderList();
  expect([wrapper, page, view, unmount, markup]).toHaveLength(5);
});
