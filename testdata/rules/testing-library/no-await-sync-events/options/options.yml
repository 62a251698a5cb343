event-modules: [user-event]
