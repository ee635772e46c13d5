#!/usr/bin/env bash
# Servers that share no code with loregate: grpcio, Apache Thrift, TChannel and FastAPI.
# Needs Python 3.11, a C compiler, and either Thrift's compiler or micromamba to fetch it.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=.cache/python-peers
requirements=test/upstreams/peers/requirements.txt
cmp -s "$requirements" "$folder/installed" && exit 0

python3 -m venv "$folder"
# Unoptimised, since compiling thriftrw is most of the time that this takes.
CFLAGS="-O0 -g0" "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$requirements"
if command -v thrift >/dev/null; then
  mkdir -p "$folder/thrift/bin"
  ln -sf "$(command -v thrift)" "$folder/thrift/bin/thrift"
else
  micromamba create --yes --quiet --prefix "$PWD/$folder/thrift" --channel conda-forge thrift-compiler
fi
cp "$requirements" "$folder/installed"
