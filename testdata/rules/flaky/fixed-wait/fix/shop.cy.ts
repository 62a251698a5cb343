it('pays', () => {
  cy.wait(500); // want "a fixed 500ms"
  cy.get('output').should('have.text', 'Paid');
  cy.wait(500); // want "a fixed 500ms"
  cy.get('.alert').should('not.exist');
});
