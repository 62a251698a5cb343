# shellcheck shell=bash
# What runs the programs of other platforms, and installs the packages.
apt_install wine wine64 qemu-user composer php-zip unzip ruby
