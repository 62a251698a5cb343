import { cleanup } from '@testing-library/react' // eslint-disable-line testing-library/no-manual-cleanup

export const reset = () => cleanup()
