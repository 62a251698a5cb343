import { alike } from 'house-checks';
import { Desk, lend } from './desk';

it('returns the slip', () => { // want "note: "
  alike(lend('Emma'), { title: 'Emma' });
});

it('returns a second slip', () => { // want "warning: "
  lend('Persuasion');
});

it('with a second drawer', () => { // want "note: "
  new Desk({ drawers: 2 });
});

it('zweiter Beleg', () => { // want "warning: "
  lend('Sanditon');
});
