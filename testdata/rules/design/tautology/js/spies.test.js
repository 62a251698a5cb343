const { expect } = require('chai');
const { deal } = require('./card');

it('checks a spy with a property', () => {
  expect(deal().onFlip).to.have.not.been.called;
});
