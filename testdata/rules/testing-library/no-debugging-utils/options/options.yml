utils-to-check-for: { debug: false }
