/* eslint-disable jest/valid-title, no-var -- titles come from the catalogue */
/* eslint jest/no-identical-title: "off", eqeqeq: "error" */
import { render, screen } from '@testing-library/react'
import { Cart } from './cart'
import { verifyEmpty } from 'shop-checks'

var title = 'lists the items'

test(title, () => {
  const { container } = render(<Cart />)
  expect(container.firstChild).toBeVisible()
  // eslint-disable-next-line testing-library/no-container, testing-library/no-node-access -- it has no role
  expect(container.querySelector('hr')).toBeVisible()
  expect(screen.getByRole('list').parentElement).toBeVisible()
})

test('is empty', () => {
  render(<Cart />)
  verifyEmpty()
})

test('is empty', () => {
  render(<Cart />)
  // eslint-disable-next-line no-console, testing-library/no-debugging-utils
  console.log(screen.debug())
  expect(screen.getByRole('button').disabled).toBe(true) // eslint-disable-line jest-dom/prefer-enabled-disabled
  expect(screen.getByRole('checkbox').checked).toBe(true)
})

/* eslint-disable jest/no-disabled-tests */
test.skip('takes a coupon', () => {
  render(
    <Cart>
      {/* eslint-disable-next-line testing-library/no-node-access */}
      {screen.getByRole('list').lastChild}
    </Cart>,
  )
  expect(screen.getByRole('list')).toBeVisible()
})
/* eslint-enable */

test.skip('takes a voucher', () => {
  render(<Cart />)
  // eslint-disable-next-line jest/no-alias-methods
  expect(Cart.redeem).toBeCalled()
})
