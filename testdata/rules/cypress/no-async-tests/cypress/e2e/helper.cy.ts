function signIn() {
  cy.visit('/login');
}

it('queues in a helper', async () => { // want "queued, not awaited"
  signIn();
});

it('queues nothing', async () => {
  expect(await price()).to.equal(2);
});
