import { cleanup } from '@testing-library/react'; // want "runs by itself"
import * as library from '@testing-library/react';
import * as database from './database';

afterEach(cleanup);
afterEach(() => library.cleanup()); // want "runs by itself"
afterEach(() => database.cleanup());

test('starts empty', () => {
  expect(document.body.innerHTML).toBe('');
});
