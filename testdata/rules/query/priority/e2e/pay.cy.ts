it('pays', () => {
  cy.get('[data-testid=pay]').click() // want "Pay now.*cy.contains"
  cy.findByTestId('code').type('1') // want "findByLabelText"
  cy.get('[name=pay]').click()
})
