it('pays', () => {
  cy.get('button').debug(); // want "developer tools"
  console.debug('paid');
});
