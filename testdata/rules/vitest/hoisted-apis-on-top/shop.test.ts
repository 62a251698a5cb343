import { test, vi } from 'vitest';
import { stock } from './shop';

vi.mock('axios');

if (process.env.CI) {
  vi.unmock('axios'); // want "moved to the top"
}

test('is empty offline', () => {
  vi.mock('ky'); // want "moved to the top"
  vi.doMock('got');
  stock.mock('lamp');
});
