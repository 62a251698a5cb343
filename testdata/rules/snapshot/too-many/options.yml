max: 2
