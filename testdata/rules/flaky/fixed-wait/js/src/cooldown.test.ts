import { cooldown } from './cooldown';

it('is the code under test', async () => {
  await expect(cooldown(5)).resolves.toBeUndefined();
  await cooldown(5);
});
