const test = require('tape');
const { lend } = require('./desk');

test('ends itself in the callback', (t) => {
  lend('Emma').then((slip) => t.equal(slip.title, 'Emma')).then(t.end);
});

test('ends once its plan is met', (t) => {
  t.plan(1);
  lend('Emma').then((slip) => t.equal(slip.title, 'Emma'));
});

test('ends with its function', async (t) => {
  lend('Emma').then((slip) => t.equal(slip.title, 'Emma')); // want "nothing waits"
});
