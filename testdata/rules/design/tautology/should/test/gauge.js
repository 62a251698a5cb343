require('should');
const { read } = require('../gauge');

it('names a matcher that should.js has as a method', () => {
  read().steady.should.be.true; // want "`true` is never called"
  read().steady.should.be.true();
});
