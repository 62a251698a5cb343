import { screen } from '@testing-library/react-native';

test('has no document', () => {
  expect(screen.getByText('Tea')).toBeTruthy();
});
