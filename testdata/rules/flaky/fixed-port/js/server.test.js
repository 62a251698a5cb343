const express = require('express');
const { app } = require('./app');

const start = (port = 0) => express().listen(port);

beforeAll(() => {
  app.listen(5050); // want "fixed port 5050.*server.address"
});

it('binds', () => {
  start(5051); // want "`start` listens on the fixed port 5051"
  start();
  express().listen({ port: 5052 }); // want "5052"
  express().listen('/tmp/app.sock');
  express().listen(process.env.PORT);
  app.history.listen(() => {});
});
