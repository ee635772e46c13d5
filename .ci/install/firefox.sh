#!/usr/bin/env bash
# Debian's Firefox, in which the tests of the web app run too.
set -euo pipefail
command -v firefox-esr >/dev/null && exit
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update --quiet=2
$as_root apt-get install --yes --quiet=2 --no-install-recommends firefox-esr
