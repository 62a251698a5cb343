import { screen } from '@testing-library/react';
import expect from 'expect';

const expectPaid = () => expect(document.title).toBe('Paid');

test('pays', async () => {
  expect(await screen.findByText('Pay')); // want "^note: .*only `screen.findByText`"
  expect(expectPaid()); // want "^note: .*only `expectPaid`"
  expect(screen.queryByText('Paid')); // want "^error"
});
