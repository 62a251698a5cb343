import { afterAll } from 'vitest';

const before = { ...process.env };

afterAll(() => {
  Object.assign(process.env, before);
});
