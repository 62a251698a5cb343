const assert = require('node:assert');
const { test } = require('node:test');
const { grind } = require('./mill');

async function checkFlour(grain) {
  assert.equal(await grind(grain), 'flour');
}

const checkEither = (grain) => (grain ? checkFlour(grain) : checkFlour('rye'));

function checkName(name) {
  assert.ok(name);
}

test('grinds', async () => {
  checkFlour('rye'); // want "warning: nothing waits for `checkFlour`"
  checkEither('oats'); // want "nothing waits for `checkEither`"
  assert.rejects(grind('stones')); // want "error: nothing waits for `assert.rejects`"
  await checkFlour('rye');
  await assert.rejects(grind('stones'));
  checkName('rye');
});
