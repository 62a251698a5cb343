import { alike } from 'house-checks';
import { lend } from './desk';

it('returns the slip', () => { // want "note: "
  alike(lend('Emma'), { title: 'Emma' });
});

it('returns a second slip', () => { // want "warning: "
  lend('Persuasion');
});
