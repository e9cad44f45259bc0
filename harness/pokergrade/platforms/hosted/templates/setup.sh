#!/usr/bin/env bash
# Gradescope runs this once, to build the image. pokergrade gets an environment of its own, as
# Gradescope's harness needs the system's Python as it is.
set -euo pipefail
umask 022
root=${POKERGRADE_ROOT:-/autograder}
compiler=@{compiler}
cd "$root/source"

if ! python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "pokergrade needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi

missing=()
python3 -I -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
python3 -I -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null || missing+=(libseccomp2)
if [ -n "$compiler" ] && ! command -v "$compiler" >/dev/null; then
    missing+=(@{compiler_package})
fi
if [ ${#missing[@]} -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
fi
if [ -n "$compiler" ] && ! command -v "$compiler" >/dev/null; then
    echo "The rubric's compiler, $compiler, is not in this image. Name g++ or clang++." >&2
    exit 1
fi

python3 -I -m venv "$root/pokergrade"
"$root/pokergrade/bin/pip" install --quiet --no-cache-dir @{install}
"$root/pokergrade/bin/pokergrade" rubric validate rubric/rubric.yaml
