import '@testing-library/jest-dom';
import { render, screen } from '@testing-library/react';
import { Shop, catalogue } from './shop';

test('starts empty', async () => {
  render(<Shop />);
  const list = screen.getByRole('list');
  expect(list.innerHTML).toEqual(''); // want "whether the element is empty"
  expect(list.firstChild).not.toBeNull(); // want "whether the element is empty"
  expect(list.innerHTML !== '').toBe(true); // want "whether the element is empty"
  expect(list.innerHTML).toBe('<li></li>');
  expect(catalogue.firstChild).toBeNull();
});
