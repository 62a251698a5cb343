const { screen } = require('@testing-library/dom'); // want "@testing-library/vue"

test('lists lamps', () => {
  screen.getByRole('list');
});
