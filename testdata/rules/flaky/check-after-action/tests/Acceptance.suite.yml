modules:
  enabled:
    - WebDriver
