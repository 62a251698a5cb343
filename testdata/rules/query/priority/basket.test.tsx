import { render, screen } from '@testing-library/react'
import { test } from 'vitest'
import { Basket } from './ui/basket'

test('components that stand for an element', () => {
  render(<Basket />)
  screen.getByTestId('title') // want "warning: this `<Title>`.*'heading', . name: 'Basket'"
  screen.getByTestId('order') // want "'button', . name: 'Order'"
  screen.getByTestId('empty') // want "'button', . name: 'Empty it'"
  screen.getByTestId('count') // want "'spinbutton', . name: 'Count'"
  screen.getByTestId('keep') // want "'button', . name: 'Keep for later'"
  screen.getByTestId('close') // want "'button', . name: 'Close'"
})

test('components that change the tag, the role or the name', () => {
  render(<Basket />)
  screen.getByTestId('child') // want "note: "
  screen.getByTestId('link') // want "note: "
  screen.getByTestId('gift') // want "note: "
  screen.getByTestId('pin') // want "note: "
  screen.getByTestId('more') // want "note: "
})
