it('pays', () => {
  cy.get('button').click().should('be.disabled'); // want "from before `click`"
  cy.get('input').clear().type('Ines');
  cy.get('button').should('be.enabled').click();
});
