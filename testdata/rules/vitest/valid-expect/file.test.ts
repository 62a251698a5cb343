import { expect, test } from 'vitest';

test('writes the receipt', async () => {
  expect(receipt()).toMatchFileSnapshot('./receipt.txt'); // want "nothing waits"
  await expect(receipt()).toMatchFileSnapshot('./receipt.txt');
});
