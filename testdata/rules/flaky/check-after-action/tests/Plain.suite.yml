modules:
  enabled:
    - PhpBrowser # and not WebDriver
