it('pays', () => {
  cy.get('input').type('Ines', { force: true }); // want "could not reach"
  cy.get('button').click();
  cy.reload({ force: true });
});
