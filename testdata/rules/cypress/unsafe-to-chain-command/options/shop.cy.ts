it('sorts', () => {
  cy.get('li').drag('ul').should('be.visible'); // want "from before `drag`"
});
