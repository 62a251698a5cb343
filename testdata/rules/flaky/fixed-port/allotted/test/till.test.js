import { createServer } from 'node:net';
import { ports } from './support/ports.js';

it('takes its port from the table', () => {
  createServer().listen(ports.till); // want "note: .*7101"
});
