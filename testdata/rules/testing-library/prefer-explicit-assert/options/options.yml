assertion: toBeInTheDocument
include-find-queries: false
