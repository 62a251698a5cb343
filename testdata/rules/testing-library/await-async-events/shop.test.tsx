import userEvent from '@testing-library/user-event';
import { fireEvent, mount, screen } from './support';
import { Shop } from './shop';

let visitor;
beforeEach(() => {
  visitor = userEvent.setup();
});

const pay = () => visitor.click(screen.getByText('Pay'));

async function signIn() {
  await visitor.keyboard('ines');
}

test('orders a lamp', () => {
  const { user } = mount(<Shop />);
  user.click(screen.getByText('Lamp')); // want "nothing waits for `user.click`"
  visitor.tab(); // want "nothing waits"
  pay(); // want "nothing waits for `pay`"
  signIn(); // want "nothing waits for `signIn`"
  fireEvent.click(screen.getByText('Close'));
});

test('orders several', async () => {
  screen.getAllByRole('checkbox').forEach((box) => visitor.click(box)); // want "nothing waits"
  const typing = userEvent.keyboard('2');
  await Promise.all([typing, pay()]);
  void visitor.hover(screen.getByText('Help'));
});

test('ends through done', (done) => {
  visitor.tab(); // want "nothing waits"
  visitor.tab().then(() => done());
});
