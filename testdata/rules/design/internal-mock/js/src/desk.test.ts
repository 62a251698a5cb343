import { vi } from 'vitest';

vi.mock('scanner'); // want "project's own code"
vi.mock(import('./printer')); // want "project's own code"
vi.mock('./desk.css');
vi.mock('node:fs');
