import { screen } from '@testing-library/react';
import {  } from './shop';

test('pays', async () => {
  screen.debug();
  screen.logTestingPlaygroundURL(); // want "for debugging"
});
