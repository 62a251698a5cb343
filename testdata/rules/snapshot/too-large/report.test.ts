import { describe, expect, it } from 'vitest'
import { build } from './report'

function matches(value: unknown) {
  expect(value).toMatchSnapshot()
}

describe('report', () => {
  it('is inline', () => {
    expect(build()).toMatchInlineSnapshot(/* want "warning: snapshot has 4 lines" */ `
      a
      b
      c
      d
    `)
    expect(build()).toMatchInlineSnapshot(`
      a
      b
      c
    `)
  })

  it('comes from a helper', () => { // want "snapshot has 5 lines"
    matches(build())
  })
})
