it('pays', () => {
  cy.get('[data-testid=pay]').click() // want "findByRole.*from Cypress Testing Library"
  cy.findByTestId('code').type('1') // want "findByLabelText"
  cy.get('[name=pay]').click()
})
