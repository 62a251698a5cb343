it('invokes handleSubmit', () => {}); // want "speaks of internals"
it('updates the local state', () => {}); // want "speaks of internals"
it('calls onSubmit with the title', () => {});
it('sets the state of the loan to overdue in the report', () => {});
it('calls the next reader in the queue', () => {});
