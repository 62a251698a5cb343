import { expect, test } from 'vitest'

test('three calls', () => { // want "warning: test takes 3 snapshots"
  expect(1).toMatchSnapshot()
  expect(2).toMatchSnapshot()
  expect(3).toMatchSnapshot()
})

test('two calls', () => {
  expect(1).toMatchSnapshot()
  expect(2).toMatchSnapshot()
})

test('inline', () => { // want "note: test takes 3"
  expect(1).toMatchInlineSnapshot(`1`)
  expect(2).toMatchInlineSnapshot(`2`)
  expect(3).toMatchInlineSnapshot(`3`)
})

test('loop', () => { // want "takes 4"
  for (const step of [1, 2, 3, 4]) expect(step).toMatchSnapshot()
})

test.each([1, 2, 3])('table', (step) => {
  expect(step).toMatchSnapshot()
})
