import { render } from '@testing-library/react'
import { expect, test } from 'vitest'

const renderDesk = () => Object.assign(render(<Desk />), { books: [] })

test('a render result with more in it', () => {
  const { container } = renderDesk()
  expect(container.querySelector('button')).toBeEnabled() // want "querySelector"
})
