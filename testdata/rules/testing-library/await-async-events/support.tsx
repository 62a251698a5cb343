import { render } from '@testing-library/react';
import userEvent from '@testing-library/user-event';

export * from '@testing-library/react';

export function mount(ui) {
  return { user: userEvent.setup(), ...render(ui) };
}
