# Shared by scripts/install and scripts/test.

fail() { echo "$0: $*" >&2; exit 1; }

has() { command -v "$1" >/dev/null 2>&1; }

is_recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

# Sets $python, which stays empty where uv is to find one. The libraries have wheels up to 3.14.
find_python() {
    python=
    has uv && return
    for python in python3.14 python3.13 python3.12 python3.11 python3 python; do
        is_recent "$python" && return
    done
    get_uv='curl -LsSf https://astral.sh/uv/install.sh | sh'
    has brew && get_uv='brew install uv'
    fail "needs Python 3.11 or later, or uv, which brings its own. Run this, and try again in a new terminal:
  $get_uv"
}

# Debian's Python cannot make an environment until this package is there.
venv_package() {
    [ -z "$python" ] || "$python" -c 'import ensurepip' 2>/dev/null ||
        "$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])'
}

# Makes the environment $1, unless it is there and works.
make_environment() {
    if [ -n "$python" ]; then
        "$1/bin/python" -m pip --version >/dev/null 2>&1 || "$python" -m venv --clear "$1"
    elif ! is_recent "$1/bin/python"; then
        uv venv --quiet --clear --no-project --python '>=3.11,<3.15' "$1"
    fi
}

# Installs the other arguments in the environment $1. It runs at the top of the checkout.
install_in() {
    target=$1/bin/python
    shift
    if has uv; then
        UV_COMPILE_BYTECODE=${UV_COMPILE_BYTECODE:-1} \
            uv pip install --quiet --python "$target" --constraint constraints.txt \
            --reinstall-package reflectd "$@"
    else
        "$target" -m pip install --quiet --disable-pip-version-check --constraint constraints.txt \
            --prefer-binary "$@"
    fi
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
