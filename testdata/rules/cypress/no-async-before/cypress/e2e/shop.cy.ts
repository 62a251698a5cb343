before(async () => { // want "this async hook"
  cy.visit('/');
});

beforeEach(() => {
  cy.wrap(null).then(async () => fetch('/reset'));
});

it('pays', () => {
  cy.get('button').click();
});
