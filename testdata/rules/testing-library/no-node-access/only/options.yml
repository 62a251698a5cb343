only: [querySelector]
