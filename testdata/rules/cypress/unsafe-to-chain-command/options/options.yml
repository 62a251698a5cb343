methods: [drag]
