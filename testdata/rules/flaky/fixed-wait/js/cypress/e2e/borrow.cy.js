it('follows custom commands', () => {
  cy.borrow('Poems'); // want "waits a fixed 750ms among its other steps"
  cy.get('form')
    .submit()
    .wait(200); // want "`wait` waits a fixed 200ms.*@alias"
  cy.wait('@loan');
});
