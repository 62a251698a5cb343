import userEvent from '@testing-library/user-event'
import { test as base } from 'vitest'

const test = base.extend({
  user: async ({}, use) => use(userEvent.setup()),
  clerk: async ({}, use) => use(hireClerk()),
})

test('a session from a fixture', async ({ user, clerk }) => {
  user.click(lendButton) // want "user.click"
  await user.click(lendButton)
  clerk.click(lendButton)
})
