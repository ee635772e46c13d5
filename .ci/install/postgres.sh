#!/usr/bin/env bash
# Debian's PostgreSQL and nginx. The tests of replicas start their own of each, on loopback.
set -euo pipefail
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null && [ -x /usr/sbin/nginx ] && exit
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update --quiet=2
$as_root apt-get install --yes --quiet=2 --no-install-recommends postgresql nginx-light
