max-lines: 3
