import { screen } from '@testing-library/react'

test('has no semicolons', async () => {
  const tea = brew()
  await (screen.getByText('Tea')) // want "looks once"
})
