import { test } from 'node:test';
import { fire } from './kiln';

test('cools down', (t, end) => {
  fire();
  setTimeout(end, 300); // want "300ms"
});
