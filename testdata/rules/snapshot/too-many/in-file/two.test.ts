test('prints 0', () => expect(print(0)).toMatchSnapshot());
test('prints 1', () => expect(print(1)).toMatchSnapshot());
