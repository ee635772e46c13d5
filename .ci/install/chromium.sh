#!/usr/bin/env bash
# Debian's Chromium without its window, in which the tests of the web app run.
set -euo pipefail
command -v chromium-headless-shell >/dev/null && exit
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update --quiet=2
$as_root apt-get install --yes --quiet=2 --no-install-recommends chromium-headless-shell
