import { render } from '@testing-library/react';
import { Shop } from './shop';

import { mount } from './support';

test('lists lamps', async () => {
  const { container: root } = render(<Shop />);
  root.querySelector('button.pay'); // want "^warning: `querySelector` on the container"
  root.querySelector('[aria-label="total"]'); // want "^warning"
  root.querySelector('[role=list] .price-label'); // want "^note"
  root.querySelector('.divider'); // want "^note"
  const view = mount(<Shop />);
  view.container.firstChild.querySelectorAll('h2'); // want "^warning: `querySelectorAll` on the container"
  root.querySelector('.chart > svg');
  root.querySelector('input[type="hidden"]');
  root.addEventListener('click', () => {});
  const container = document.createElement('div');
  container.querySelector('.price');
});
