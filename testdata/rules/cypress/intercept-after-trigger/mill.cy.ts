it('is late', () => {
  cy.visit('/mill');
  cy.intercept('/sacks').as('sacks'); // want "warning: .*may have left already"
  cy.intercept('/prices').as('prices'); // want "warning: "
  cy.get('h1').should('be.visible');
  cy.wait(['@sacks', '@prices']);
});

it('relies on a hook', () => {
  cy.intercept('/sacks').as('sacks'); // want "note: "
  cy.wait('@sacks');
});

it('is in time', () => {
  cy.visit('/mill');
  cy.intercept('/sacks').as('sacks');
  cy.get('button').click();
  cy.wait('@sacks');
  cy.intercept('/prices').as('prices');
  refresh();
  cy.wait('@prices');
  cy.intercept('/stock').as('stock');
  cy.tick(1000);
  cy.wait('@stock');
});
