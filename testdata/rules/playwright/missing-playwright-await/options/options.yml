custom-matchers: [toBePaid]
