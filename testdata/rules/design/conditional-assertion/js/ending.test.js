import assert from 'node:assert';
import { test } from 'node:test';
import { openKiln } from './kiln';

test('ends only if the hot kiln refuses', (t, end) => {
  try {
    openKiln();
  } catch (refusal) {
    assert.equal(refusal.code, 'TOO_HOT');
    end();
  }
});

test('ends either way', (t, end) => {
  try {
    openKiln();
  } catch (refusal) {
    assert.equal(refusal.code, 'TOO_HOT'); // want "runs only if the code fails"
  }
  end();
});
