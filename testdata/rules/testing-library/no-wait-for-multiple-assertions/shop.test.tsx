import { waitFor } from '@testing-library/react';
import { catalogue } from './shop';

test('saves', async () => {
  await waitFor(() => {
    expect(catalogue.save).toHaveBeenCalledTimes(1);
    expect(catalogue.save).toHaveBeenCalledWith({ // want "already waits on the same subject"
      item: 'lamp',
    });
  });
  await waitFor(() => { expect(catalogue.size).toBeTruthy(); expect(catalogue.size).toBe(2); }); // want "already waits"
  await waitFor(() => {
    const { size } = catalogue;
    expect(size).toBeTruthy();
    expect(size).toBe(2); // want "already waits"
    expect(catalogue.open).toBe(true);
  });
});
