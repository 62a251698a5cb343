max-in-file: 2
