export const Unrelated = () => <h1 data-testid="built">Not rendered</h1>
