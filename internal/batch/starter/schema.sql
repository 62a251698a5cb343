CREATE TABLE tickets (
  ticket_id TEXT PRIMARY KEY,
  holder TEXT NOT NULL,
  price TEXT NOT NULL,
  status TEXT NOT NULL
);
