# Sourced after environment.sh, by the scripts that need more than Python packages. Each function installs only
# what is missing.

# The Arm kernel runs under an emulator, and fastText reads our models.
install_programs() {
    install_from_debian qemu-aarch64:qemu-user aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu fasttext:fasttext
}

# Each argument is PROGRAM:PACKAGE.
install_from_debian() {
    local program missing=()
    for program in "$@"; do
        command -v "${program%:*}" >/dev/null || missing+=("${program#*:}")
    done
    [ ${#missing[@]} = 0 ] && return
    command -v apt-get >/dev/null || give_up "install your system's equivalents of Debian's ${missing[*]}"
    echo "Installing ${missing[*]} ..." >&2
    as_root apt-get update -qq
    as_root apt-get install -y -qq "${missing[@]}" >/dev/null
}

# Puts on the PATH a Python with all that pyproject.toml needs to build. Its zig compiles for any system.
install_cross_compiler() {
    [ -x "$root/build/cross/bin/pip" ] || python3 -m venv "$root/build/cross"
    export PATH="$root/build/cross/bin:$PATH"
    python - "$root/pyproject.toml" <<'END' | pip install --quiet --disable-pip-version-check -r /dev/stdin
import sys, tomllib
for requirement in tomllib.load(open(sys.argv[1], "rb"))["build-system"]["requires"]:
    print(requirement.partition(";")[0])
END
}

# Prints the folder of a Python for another system, such as win-64 or osx-arm64. It has the version of ours.
python_for() {
    local prefix="$root/build/pythons/$1" version
    version=$(python -c 'import sysconfig; print(sysconfig.get_python_version())')
    # The two versions stand in for those of a system that is not this one.
    [ -d "$prefix/include" ] || CONDA_OVERRIDE_OSX=13 CONDA_OVERRIDE_GLIBC=2.28 \
        install_from_conda_forge "$prefix" --platform "$1" "python=$version.*=*_cpython" || exit
    echo "$prefix"
}

# The arguments are a folder, and then what to put in it.
install_from_conda_forge() {
    local conda
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        give_up "install micromamba, which fetches programs from conda-forge"
    echo "Installing ${*:2} in $1 ..." >&2
    "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" >/dev/null
}

# The extras `neural` and `mpi`, and the libraries that load what `convert` writes. PyTorch goes first and by
# version: as another package's dependency it would be the newest CUDA build, of several gigabytes. Where
# pip's index has no CPU build, add PyTorch's own CPU index with PIP_EXTRA_INDEX_URL.
install_packages() {
    local torch=torch==2.13.0
    pip install --quiet --disable-pip-version-check "$torch"
    # w2v is installed already, so pip reads the extras from it and builds nothing.
    pip install --quiet --disable-pip-version-check "$torch" 'w2v[mpi,neural]' \
        model2vec sentence-transformers
}

# PostgreSQL with pgvector. The test that needs it starts a server of its own.
install_postgres() {
    local prefix="$root/.venv/postgres"
    # Root must run the server as another user, who may be unable to enter this checkout.
    [ "$(id -u)" != 0 ] || prefix=/opt/w2v-postgres
    [ -x "$prefix/bin/initdb" ] || install_from_conda_forge "$prefix" postgresql pgvector
    # Only these, and first: the folder also has its own openssl and zstd, and the system's PostgreSQL may
    # lack pgvector.
    mkdir -p "$prefix/commands"
    ln -sf "$prefix"/bin/{initdb,pg_ctl,psql} "$prefix/commands/"
    export PATH="$prefix/commands:$PATH"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

give_up() {
    echo "$0: $1" >&2
    exit 1
}
