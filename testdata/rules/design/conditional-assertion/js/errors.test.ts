import { expect, test } from 'vitest';
import { renew, reserve } from './desk';

test('names the loan', () => {
  expect(() => renew('lost')).toThrow();
  try {
    renew('lost');
  } catch (error) {
    expect(error.loan).toBe('lost');
  }
});

test('names the other loan', () => {
  expect(() => renew('lost')).toThrow();
  try {
    renew('late');
  } catch (error) {
    expect(error.loan).toBe('late'); // want "runs only if the code fails"
  }
});

test('hands the error on', async () => {
  const refused = reserve('lost').catch((error) => {
    expect(error.loan).toBe('lost');
    throw error;
  });
  await expect(refused).rejects.toThrow();
});

test('refuses in the end', (done) => {
  reserve('lost').catch((error) => {
    expect(error.loan).toBe('lost');
    done();
  });
});

test('ends either way', (done) => {
  reserve('lost')
    .catch((error) => expect(error.loan).toBe('lost')) // want "runs only if the code fails"
    .then(() => done());
});
