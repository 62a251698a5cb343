include-page-locator-methods: true
