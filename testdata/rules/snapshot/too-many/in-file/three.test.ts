test('prints 0', () => expect(print(0)).toMatchSnapshot()); // want "stores 3 snapshots"
test('prints 1', () => expect(print(1)).toMatchSnapshot());
test('prints 2', () => expect(print(2)).toMatchSnapshot());
