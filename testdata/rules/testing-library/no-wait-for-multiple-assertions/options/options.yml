any-subject: true
