event-module: [fireEvent]
