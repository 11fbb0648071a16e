#!/usr/bin/env bash
# Installs rheme with every extra into .venv, and runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")"
[ -x .venv/bin/python ] || python3 -m venv .venv
# The version of torch that made the shipped weights.
.venv/bin/python -m pip install --quiet "torch==2.13.0" --editable ".[dev]"
.venv/bin/python -m pytest "$@"
