#!/usr/bin/env bash
# The test runners that `testvet run` is tested against, and a browser for Playwright.
npm_install .ci/runners &
apt_install chromium phpunit php-pcov php-xml php-mbstring composer
wait $!
