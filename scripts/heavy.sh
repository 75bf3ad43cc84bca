# Sourced by `scripts/test --all`, after environment.sh. Each function installs only what is missing.

# The Arm kernel runs under an emulator, and fastText reads our models.
install_programs() {
    local program missing=()
    for program in qemu-aarch64:qemu-user aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu fasttext:fasttext; do
        command -v "${program%:*}" >/dev/null || missing+=("${program#*:}")
    done
    [ ${#missing[@]} = 0 ] && return
    command -v apt-get >/dev/null || give_up "install your system's equivalents of Debian's ${missing[*]}"
    echo "Installing ${missing[*]} ..." >&2
    as_root apt-get update -qq
    as_root apt-get install -y -qq "${missing[@]}" >/dev/null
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
    local prefix="$root/.venv/postgres" conda
    # Root must run the server as another user, who may be unable to enter this checkout.
    [ "$(id -u)" != 0 ] || prefix=/opt/w2v-postgres
    if [ ! -x "$prefix/bin/initdb" ]; then
        conda=$(command -v micromamba || command -v mamba || command -v conda) ||
            give_up "install micromamba, which fetches PostgreSQL and pgvector from conda-forge"
        echo "Installing PostgreSQL in $prefix ..." >&2
        "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
            postgresql pgvector >/dev/null
    fi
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
    echo "scripts/test --all: $1" >&2
    exit 1
}
