test('borrows from the real library', async () => {
  await fetch('https://books.example.org/4'); // want "note: "
});
