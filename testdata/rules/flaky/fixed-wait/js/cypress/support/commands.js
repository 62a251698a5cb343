Cypress.Commands.add('borrow', (title) => {
  cy.contains(title).click();
  cy.wait(750);
});
