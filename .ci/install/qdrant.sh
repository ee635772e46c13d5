#!/usr/bin/env bash
# Qdrant's own engine as a Python library, for the test server in scripts/backends/qdrant-edge.py.
set -euo pipefail
[ -d .cache/qdrant/qdrant_edge ] || python3 -m pip install --quiet --no-compile --target .cache/qdrant qdrant-edge-py==0.9.0
