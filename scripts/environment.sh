# shellcheck shell=bash
# Sourced by the scripts beside it. `environment [EXTRA]` puts this checkout, freshly built, on the PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

environment() {
    local stamp="$root/.venv/installed-${1:-base}"
    [ -x "$root/.venv/bin/pip" ] || python3 -m venv "$root/.venv"
    export PATH="$root/.venv/bin:$PATH"
    if [ ! -f "$stamp" ] || [ -n "$(cd "$root" && find csrc w2v setup.py pyproject.toml -newer "$stamp" \
        \( -name '*.[ch]' -o -name '*.pyx' -o -name '*.pxd' -o -name setup.py -o -name pyproject.toml \))" ]; then
        echo "Building w2v in .venv ..." >&2
        pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
        touch "$stamp"
    fi
}
