it('pays', async () => { // want "this async test"
  cy.visit('/');
  cy.get('button').click();
});

it('runs no command', async () => {
  expect(await Promise.resolve(cy.stub())).to.exist;
});
