import { render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { Checkout } from './ui'

vi.mock('map', () => ({ Map: () => <div data-testid="map">Map</div> }))

test('named', async () => {
  const { getByTestId } = render(<Checkout />)
  await screen.findByTestId('pay') // want "warning: .*Pay now"
  screen.queryAllByTestId("pay") // want "write `queryAllByRole"
  getByTestId('code') // want "getByLabelText.'Card code'"
  screen.getByTitle('Help') // want "name: 'Help'"
})

test('unclear', () => {
  screen.getByTestId('total') // want "note: .*getByRole.'button'"
  screen.getByTestId('spread') // want "note: "
  screen.getByTestId('first') // want "note: "
  screen.getByTestId('chip') // want "note: "
  screen.getByTestId('built') // want "note: "
  screen.getByTestId('either') // want "note: "
  screen.getByTestId(/pay/) // want "note: "
})

test('the right query', () => {
  screen.getByTestId('spinner')
  screen.getByTestId('map')
  screen.getByTitle('Fee')
  screen.getByAltText('Visa')
  const store = { getByTestId: (id: string) => id }
  expect(store.getByTestId('pay')).toBe('pay')
})

test('own markup', () => {
  render(<h1 data-testid="own">One</h1>)
  screen.getByTestId('own') // want "name: 'One'"
})

test('other markup with that id', () => {
  render(<canvas data-testid="own" />)
  screen.getByTestId('own')
})
