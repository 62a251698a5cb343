const { rest, sleep } = require('mill-tools');
const { startMill } = require('./mill');

it('grinds', async () => {
  const mill = startMill();
  await rest(40); // want "40ms"
  await sleep(2);
  expect(mill.sacks).toBe(1);
});

it('rings', (done) => {
  const mill = startMill({ ask: (answer) => { setTimeout(() => { answer.send(1); }, 20); } });
  mill.on('rung', done);
  setTimeout(() => { // want "note: .*30ms"
    mill.ring();
  }, 30);
});
