#!/usr/bin/env bash
# The batch tests run a PHP job against SQLite, and against a PostgreSQL server that they start.
apt_install php-cli php-sqlite3 php-pgsql
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql
