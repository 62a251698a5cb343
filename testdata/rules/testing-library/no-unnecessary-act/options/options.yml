is-strict: true
