import { renew } from './renew';

it('may check nothing', () => {
  const loan = renew();
  if (loan.extended) {
    expect(loan.days).toBe(28); // want "warning.*skipped when the condition is false"
    expect(loan.fee).toBe(0); // want "note"
  }
});

it('checks a flag afterwards', () => {
  let thrown = false;
  try {
    renew();
  } catch (error) {
    thrown = true;
    expect(error.code).toBe('LIMIT');
  }
  expect(thrown).toBe(true);
});

it('fails when nothing is thrown', () => {
  try {
    renew();
    throw new Error('renewed');
  } catch (error) {
    expect(error.code).toBe('LIMIT');
  }
});

it('does not', async () => {
  await renew().catch((error) => {
    expect(error.code).toBe('LIMIT'); // want "only if the code fails.*rejects"
  });
});

it('checks both ways', () => {
  const loan = renew();
  if (loan.extended) expect(loan.days).toBe(28);
  else expect(loan.days).toBe(14);
});

it.each([true, false])('goes by its case and platform', (adult) => {
  if (adult) expect(renew(adult).fee).toBe(1);
  if (process.platform === 'linux') expect(renew().path).toBe('/loans');
});
