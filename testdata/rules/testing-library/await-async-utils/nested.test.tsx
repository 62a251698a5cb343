import { screen, waitForElementToBeRemoved } from 'expo-router/testing-library';

const loaded = () => waitForElementToBeRemoved(() => screen.queryByText('Loading'));

async function open(tries) {
  if (tries > 0) await open(tries - 1);
  await loaded();
}

async function circle() {
  await circle();
}

test('waits through two helpers', async () => {
  open(1); // want "nothing waits for `open`"
  await open(1);
  circle();
});
