include-page-locator-methods: false
