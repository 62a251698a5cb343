describe('order', () => {
  test('counts inline snapshots too', () => {
    expect(a).toMatchInlineSnapshot(`1`)
    expect(b).toMatchSnapshot() // want "has 4 lines"
    expect(c).toMatchSnapshot()
    expect(d).toMatchSnapshot({ id: expect.any(Number) }, 'total') // want "has 6 lines"
  })

  test.each(['a', 'b', 'c'])('ships to %s', (place) => {
    expect(ship(place))
      .toMatchSnapshot() // want "2 snapshots have up to 5 lines"
  })
})
