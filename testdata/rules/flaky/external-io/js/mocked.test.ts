import axios from 'axios';
import { it, vi } from 'vitest';

vi.mock('axios');

it('mocks one client only', async () => {
  await axios.get('https://books.example.net');
  await fetch('https://books.example.net'); // want "real host"
  globalThis.fetch = vi.fn();
  await fetch('https://books.example.net');
});
