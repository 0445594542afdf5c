# Shared by scripts/install and scripts/test.

fail() { echo "$0: $*" >&2; exit 1; }

has() { command -v "$1" >/dev/null 2>&1; }

# Sets $python.
find_python() {
    for python in python3 python3.11 python3.12 python3.13 python3.14 python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    fail "needs Python 3.11 or later"
}

# Debian's Python cannot make an environment until this package is there.
venv_package() {
    "$python" -c 'import ensurepip' 2>/dev/null ||
        "$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])'
}

get_packages() {
    if has apt-get; then
        sudo=
        [ "$(id -u)" = 0 ] || sudo=sudo
        $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
    elif has brew; then
        brew install "$@"
    else
        echo "Found neither apt nor brew." >&2
        return 1
    fi
}
