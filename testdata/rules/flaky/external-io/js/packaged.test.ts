import { server } from '@library/mocks';
import { beforeAll, expect, test } from 'vitest';

beforeAll(() => server.listen({ onUnhandledRequest: 'error' }));

test('lists the loans', async () => {
  expect((await fetch('https://loans.example.org/')).ok).toBe(true);
});
