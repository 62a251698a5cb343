import { expect } from 'vitest'

export const agrees = (value: unknown) => expect(value).toMatchSnapshot('helper')
