import { expect, test } from 'vitest'
import { Kettle } from './kettle'

test('boils', async () => {
  const kettle = new Kettle()
  kettle.boil()
  await new Promise((resolve) => setTimeout(resolve, 40))
  expect(kettle.hot).toBe(true)
})
