always-await: true
async-matchers: [toSettle]
max-args: 2
