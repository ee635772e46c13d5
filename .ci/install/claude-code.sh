#!/usr/bin/env bash
# Claude Code, which the tests of the hooks point at a stand-in for its API.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ -x .cache/claude-code/node_modules/.bin/claude ] ||
  npm install --prefix .cache/claude-code --no-audit --no-fund --loglevel error @anthropic-ai/claude-code@2.1.358
