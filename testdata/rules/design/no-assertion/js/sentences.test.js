const claim = require('some-claims');
const wrap = require('some-lists');
const { weigh, openScale } = require('./scale');

it('weighs a letter', () => {
  claim(weigh('letter')).equals(20);
});

it('weighs a parcel', () => claim(weigh('parcel')).is.above(20));

it('refuses a piano', () => {
  claim(() => weigh('piano')).throws(/heavy/);
});

it('weighs a stack', () => { // want "warning: .*checks nothing"
  const found = wrap(weigh('stack')).includes(20);
});

it('weighs a sack', () => { // want "warning: .*checks nothing"
  wrap(weigh('sack')).reverse();
});

it('closes with a promise', () => { // want "note: .*checks nothing"
  return openScale().close();
});
