#!/usr/bin/env bash
# The protocol's own servers, client and conformance suite. The last two need a newer Node than loregate does.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ -x .cache/node24/bin/node ] || micromamba create --quiet --yes --prefix "$PWD/.cache/node24" -c conda-forge nodejs=24
[ -d .cache/mcp-peers/node_modules/@modelcontextprotocol/conformance ] ||
  npm install --prefix .cache/mcp-peers --ignore-scripts --no-audit --no-fund --loglevel error \
    @modelcontextprotocol/{server-everything@2026.8.31,server-filesystem@2026.8.31,inspector@2.12.0,conformance@0.2.0-alpha.12}
