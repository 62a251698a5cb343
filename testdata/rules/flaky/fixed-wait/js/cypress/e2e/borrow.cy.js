it('follows custom commands', () => {
  cy.borrow('Poems'); // want "hides a wait of a fixed 750ms"
  cy.get('form')
    .submit()
    .wait(200); // want "`wait` waits a fixed 200ms.*@alias"
  cy.wait('@loan');
});
