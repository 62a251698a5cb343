import { beforeEach, describe, expect, it, vi } from 'vitest'
import { sharedCases } from 'conformance-suite'
import { agrees } from './helpers'
import { tax } from './tax'

vi.mock('rates')

describe('tax', () => {
  beforeEach(() => tax.reset())

  it('rounds', () => {
    expect(tax(1)).toMatchSnapshot()
    expect(tax(2)).toMatchSnapshot('up')
  })

  it('is plain now', () => {
    expect(tax(0)).toBe(0)
  })

  it('twice', () => expect(tax(3)).toMatchSnapshot())
  it('twice', () => expect(tax(4)).toMatchSnapshot())

  it.skip('is off', () => {})

  it('uses a helper', () => {
    agrees(tax(5))
  })

  it.each([{ land: 'fr' }])('applies in $land', ({ land }) => {
    expect(tax(1, land)).toMatchSnapshot()
  })

  for (const year of [2020]) {
    it(`was lower in ${year}`, () => {
      expect(tax(year)).toMatchSnapshot()
    })
  }
})

describe('shared', () => {
  sharedCases(tax)
})
