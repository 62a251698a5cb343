import { expect, test } from 'vitest';
import { startScale } from './scale';

test('weighs what is dropped', () => {
  const scale = startScale();
  scale.on('weighed', (sacks) => expect(sacks).toBe(1));
  scale.emit('dropped', Math.random() * 50); // want "warning: "
});

test('hears what is said', () => {
  const scale = startScale();
  const grams = Math.random();
  scale.on('dropped', (heard) => expect(heard).toBe(grams));
  scale.emit('dropped', grams);
});

test('tells two bins apart', () => {
  const first = Math.floor(Math.random() * 10); // want "warning: .*drawn twice"
  const second = Math.floor(Math.random() * 10);
  expect(startScale(first).id).not.toBe(startScale(second).id);
});
