import axios from 'axios';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { it } from 'vitest';

const HOST = 'https://books.example.net';
const lookUp = (isbn: string) => fetch(`${HOST}/isbn/${isbn}`);

it('reaches hosts', async () => {
  await lookUp('42'); // want "warning: `lookUp` reaches the real host books.example.net"
  await axios({ url: HOST }); // want "real host"
  await fetch(new URL('/isbn', HOST)); // want "real host"
  const client = axios.create({ baseURL: HOST });
  await client.get('/isbn'); // want "real host"
  connect(70, 'gopher.example.net'); // want "real host gopher"
  await fetch('https://example.com/'); // want "note"
  await fetch('http://10.0.0.4/');
  await fetch('https://books.test/');
  await fetch(`https://${process.env.HOST}/`);
  await fetch('/isbn/42.json');
});

it('touches files', () => {
  writeFileSync('/tmp/catalogue.json', ''); // want "warning.*fixed path"
  writeFileSync('catalogue.json', ''); // want "note"
  writeFileSync(`${tmpdir()}/catalogue.json`, '');
  readFileSync('/home/reader/books.csv'); // want "one machine only"
  readFileSync('fixtures/books.csv');
});
