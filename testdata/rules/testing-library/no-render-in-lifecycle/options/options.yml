allow-testing-framework-setup-hook: beforeEach
