import { Chip } from 'design-system'
import Pay from './pay'

export const Checkout = ({ total, kind, ...rest }) => (
  <form>
    <label>
      Card code <input type="password" data-testid="code" />
    </label>
    <Pay />
    <button title="Help" />
    <span title="Fee" />
    <img alt="Visa" />
    <button data-testid="total">{total}</button>
    <button data-testid="spread" {...rest}>More</button>
    <button data-testid="first">Remove</button>
    <button data-testid="second">Remove</button>
    <Chip data-testid="chip">New</Chip>
    <div data-testid={`bu${kind}`} />
    <div data-testid="spinner" />
    {total ? <h2 data-testid="either">Due</h2> : <h2 data-testid="either">Paid</h2>}
  </form>
)
