import { Locker, lastVisit } from './locker';

test('keeps the visit that it is given', () => {
  const visit = { at: Date.now() };
  const locker = new Locker();
  locker.set('visit', visit);
  expect(lastVisit()).toEqual(visit);
});

test('stamps a visit by itself', () => {
  const wanted = new Map();
  wanted.set('at', Date.now()); // want "becomes an expected value"
  expect(lastVisit()).toEqual(wanted);
});
