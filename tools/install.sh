#!/bin/sh
# Install DaP from this checkout into .venv, with the extras given, as in: tools/install.sh dev
# VENV names another folder, and OLDEST=1 takes each library at the lower bound that pyproject.toml gives it.
set -eu
cd "$(dirname "$0")/.."
venv=${VENV:-.venv}
[ -x "$venv/bin/python" ] || "${PYTHON:-python3}" -m venv "$venv"
pip="$venv/bin/python -m pip --disable-pip-version-check"

# On Linux the usual torch brings gigabytes of CUDA, of no use without a GPU. pip may know of a CPU build;
# if not, uv knows where PyTorch publishes them.
if [ "$(uname -s)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1 && ! $pip show --quiet torch 2>/dev/null; then
    $pip install --quiet 'torch==2.13.0+cpu' 2>/dev/null ||
        { $pip install --quiet uv && "$venv/bin/uv" pip install --python "$venv/bin/python" --torch-backend cpu torch; } ||
        echo "No CPU build of torch could be had, so the usual one is installed." >&2
fi
if [ -n "${OLDEST:-}" ]; then
    grep -v '^requires' pyproject.toml | grep -oE '"[a-z0-9-]+>=[0-9.]+' | sed 's/"//; s/>=/==/' >"$venv/oldest.txt"
fi
$pip install --quiet ${OLDEST:+--constraint "$venv/oldest.txt"} --editable ".${1:+[$1]}"
