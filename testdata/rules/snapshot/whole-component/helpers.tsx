import { render } from '@testing-library/react'

export const show = (ui: JSX.Element) => render(<main>{ui}</main>)
