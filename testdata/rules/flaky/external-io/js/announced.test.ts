import { gateway, pretend } from './pretend';

test('asks a host that it has put a stand-in for', async () => {
  pretend('https://books.example.org').answers('Emma');
  await fetch('https://books.example.org/1'); // want "note: "
});

test('asks a host after it has given the gateway an answer', async () => {
  gateway.whenAsked(() => 'Emma');
  await fetch('https://books.example.org/2'); // want "note: "
});

test('asks a host after it has sorted a list of its own', async () => {
  const ids = [3, 1];
  ids.sort((a, b) => a - b);
  await fetch('https://books.example.org/3'); // want "warning: "
});
