const { promisify } = require('node:util');

const delay = promisify(setTimeout);

async function eventually(check) {
  for (let tries = 0; tries < 50; tries++) {
    if (await check()) return;
    await delay(20);
  }
}

async function withShelf(body) {
  await body({});
}

const tick = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

module.exports = { delay, eventually, withShelf, tick };
