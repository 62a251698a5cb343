import { beforeEach, vi } from 'vitest';

export function freezeEachTest() {
  beforeEach(() => {
    vi.useFakeTimers();
  });
}
