import { render } from '@testing-library/react';
import { Shop, catalogue } from './shop';

export const Frame = (props) => <main>{props.children}</main>;

test('lists', async () => {
  render(<Shop />);
  expect(catalogue.children).toHaveLength(2); // want "`children`"
  expect(catalogue.children[0]).toBe('Lamp');
});
