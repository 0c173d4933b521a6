# Sourced by every script here. Each one runs by itself on a fresh Debian or Ubuntu machine, and
# installs what it needs.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=$PWD/build-tools
jobs=$(nproc)
sudo=()
((EUID == 0)) || sudo=(sudo)
# shellcheck disable=SC2034 # The scripts use it.
pocl="Portable Computing Language"
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache
# Several steps build the same objects in folders of their own.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# need_packages NAME...
need_packages() {
    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) != *"ok installed"* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts a virtual environment with requirements.txt first on PATH.
need_python() {
    local venv=$tools/venv
    if ! cmp -s .ci/requirements.txt "$venv/requirements.txt"; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv python3-dev
        python3 -m venv "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r .ci/requirements.txt
        cp .ci/requirements.txt "$venv"
    fi
    export VIRTUAL_ENV=$venv PATH=$venv/bin:$PATH
}

# need_conda PREFIX NAME... installs from conda-forge into a folder of its own.
need_conda() {
    local prefix=$1
    shift
    [[ ! -d $prefix/conda-meta ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is missing, and installs $*: see https://mamba.readthedocs.io" >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@"
}

# Builds and repairs the wheel as for a release, and sets `wheel` to its path.
need_wheel() {
    need_packages g++ cmake python3-dev ocl-icd-opencl-dev pocl-opencl-icd
    need_python
    local script=lib/package/wheel/libraries.sh
    if ! cmp -s $script build-wheel/libraries.sh; then
        rm -rf build-wheel
        $script build-wheel/libraries
        cp $script build-wheel
    fi
    rm -rf build-wheel/{plain,repaired}
    # With the main build's compiler, flags and relative paths, ccache has most of the objects.
    export CXX=${CXX:-c++} PIP_DISABLE_PIP_VERSION_CHECK=1
    CLIMG_WHEEL_LIBRARIES=build-wheel/libraries CMAKE_ARGS=-DCLIMG_WERROR=ON \
        pip wheel --quiet --no-deps --no-build-isolation --wheel-dir build-wheel/plain \
        --config-settings build-dir=build-python .
    auditwheel repair --wheel-dir build-wheel/repaired build-wheel/plain/*.whl 2>&1 | tail -n 1
    # shellcheck disable=SC2034 # The scripts use it.
    wheel=$(realpath -e build-wheel/repaired/*.whl)
}

# sources PATTERN... lists the project's files, whether committed yet or not.
sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# in_parallel COMMAND... runs it once for each line of the input, which becomes its last argument.
in_parallel() {
    xargs --delimiter '\n' --max-args 1 --max-procs "$jobs" "$@"
}

# side_by_side FUNCTION... runs one on each processor, and prints the output of those that fail.
side_by_side() {
    local task logs status=0
    logs=$(mktemp -d)
    for task in "$@"; do
        while (($(jobs -pr | wc -l) >= jobs)); do wait -n || true; done
        (
            start=$SECONDS
            "$task" >"$logs/$task" 2>&1
            echo "$task passed in $((SECONDS - start)) s" | tee "$logs/$task.passed"
        ) &
    done
    wait
    for task in "$@"; do
        [[ -e $logs/$task.passed ]] || { cat "$logs/$task"; echo "$task FAILED"; status=1; }
    done
    rm -rf "$logs"
    return $status
}

need_packages ccache ninja-build git
