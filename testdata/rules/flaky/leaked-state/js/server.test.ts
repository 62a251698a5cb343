import { page } from './page';

test('renders on the server', () => {
  const browser = globalThis.window;
  delete globalThis.window;
  const html = page();
  globalThis.window = browser;
  expect(html).toContain('<main>');
});

test('renders in a browser', () => expect(page()).toContain('<main>'));
