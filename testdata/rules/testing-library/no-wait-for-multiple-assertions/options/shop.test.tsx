import { render, screen, waitFor } from '@testing-library/react';

test('saves', async () => {
  await waitFor(() => [expect(saved).toBe(true), expect(errors).toBe(0)]); // want "holds 2 assertions"
  await waitFor(() => expect(saved).toBe(true));
});
