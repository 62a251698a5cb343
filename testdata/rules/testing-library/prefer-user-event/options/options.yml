allowed-methods: [change]
