import { connect } from './ledger';

let ledger;

test('opens the ledger', () => {
  ledger = connect();
  expect(ledger.isOpen()).toBe(true);
});

test('counts its pages', () => {
  if (!ledger) ledger = connect();
  expect(ledger.pages()).toBe(1);
});
