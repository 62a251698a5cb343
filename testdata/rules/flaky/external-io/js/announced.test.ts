import { pretend } from './pretend';

test('asks a host that it has put a stand-in for', async () => {
  pretend('https://books.example.org').answers('Emma');
  await fetch('https://books.example.org/1'); // want "note: "
});
