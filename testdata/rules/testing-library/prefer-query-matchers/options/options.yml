valid-entries: [{ matcher: toHaveFocus, query: query }]
