#!/usr/bin/env bash
# The protocol's own servers, client and conformance suite, and FastMCP. Needs Python 3.10 or later.
set -euo pipefail
cd "$(dirname "$0")/../.."
# Inspector and the suite need a newer Node than loregate does.
[ -x .cache/node24/bin/node ] || micromamba create --quiet --yes --prefix "$PWD/.cache/node24" -c conda-forge nodejs=24
[ -d .cache/mcp-peers/node_modules/@modelcontextprotocol/server-memory ] ||
  npm install --prefix .cache/mcp-peers --ignore-scripts --no-audit --no-fund --loglevel error \
    @modelcontextprotocol/{server-{everything,filesystem,memory}@2026.8.31,inspector@2.12.0,conformance@0.2.0-alpha.12}

# Each in an environment of its own, since they want different releases of the Python SDK.
for peer in fastmcp==4.2.12 mcp-server-git==2026.10.19; do
  name=${peer%==*}
  [ -x ".cache/$name/bin/$name" ] && continue
  python3 -m venv ".cache/$name"
  ".cache/$name/bin/pip" install --quiet --disable-pip-version-check --no-compile "$peer"
done
