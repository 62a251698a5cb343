import { describe, it } from 'small-runner';

describe('the desk', async () => { // want "note: "
  it('opens', () => {});
});
