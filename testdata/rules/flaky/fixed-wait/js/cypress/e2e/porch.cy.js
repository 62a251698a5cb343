Cypress.Commands.addAll({
  dim: () => cy.wait(250),
  lit: () => cy.wait('@lamp'),
});

it('lights the porch', () => {
  cy.dim(); // want "waits a fixed 250ms"
  cy.lit();
  cy.wait(Cypress.env('pause') ?? 100); // want "waits a fixed time"
  cy.wait(Cypress.env('alias') ?? '@lamp');
});

it('looks once at what it gets', () => {
  cy.wait(250); // want "warning: .*slow machine.*; wait for the condition with `.should"
  cy.get('.lamp').then((lamp) => {
    expect(lamp.css('opacity')).to.equal('1');
  });
});
