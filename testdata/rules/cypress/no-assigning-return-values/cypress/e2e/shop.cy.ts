it('pays', () => {
  const pay = cy.get('button').first(); // want "a chain that runs later"
  const onPay = cy.stub().as('onPay');
  pay.then(onPay);
});
