# shellcheck shell=bash
# Installs what is missing, and says so. Sourced by ./dev.

# Packages from conda-forge live here, outside the tree, so that every checkout shares them.
packages="${ELEVATION_PACKAGES:-${XDG_CACHE_HOME:-$HOME/.cache}/elevation}"

have() { command -v "$1" >/dev/null; }

# apt_get ARGS...: waits up to ten minutes for another program to let go of apt's locks. apt's own option for that
# covers neither `update` nor downloads.
apt_get() {
    local as_root=() errors tries
    ((EUID == 0)) || as_root=(sudo)
    for ((tries = 0; tries < 300; ++tries)); do
        errors=$("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive LC_ALL=C apt-get -qq "$@" 2>&1 >/dev/null) && return 0
        [[ $errors == *"Could not get lock"* ]] || break
        ((tries)) || echo "dev: waiting for another program to finish with apt" >&2
        sleep 2
    done
    echo "$errors" >&2
    return 1
}

# debian PACKAGE...: does nothing on other systems, where CMake names whatever it cannot find.
debian() {
    have apt-get && have dpkg-query || return 0
    local missing=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "dev: installing ${missing[*]} with apt-get" >&2
    apt_get update
    apt_get install -y --no-install-recommends "${missing[@]}"
}

# conda_forge NAME SPEC...: fills $packages/NAME. Fails where there is no micromamba.
conda_forge() {
    local prefix="$packages/$1"
    shift
    [[ -f $prefix/.specs && $(<"$prefix/.specs") == "$*" ]] && return 0
    have micromamba || return 1
    echo "dev: installing $* from conda-forge into $prefix" >&2
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 && echo "$*" >"$prefix/.specs"
}

# conda_libraries NAME SPEC...: lets CMake find them. Without micromamba, CMake fetches what it lacks.
conda_libraries() {
    if conda_forge "$@"; then
        export CMAKE_PREFIX_PATH="$packages/$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
    fi
}

# npm_packages FOLDER: installs exactly what its lock file lists, once for each change to that.
npm_packages() {
    have npm || debian npm
    local stamp="$1/node_modules/.installed"
    cmp -s "$1/package-lock.json" "$stamp" && return 0
    echo "dev: installing packages with npm into $1/node_modules" >&2
    (cd "$1" && quietly npm ci --ignore-scripts --no-audit --no-fund)
    cp "$1/package-lock.json" "$stamp"
}

# Prints something else once a package has been added or removed, by ./dev or by hand.
installed_packages() { cat /var/lib/dpkg/status "$packages"/*/.specs 2>/dev/null || true; }

# All that a first run waits for. Anything that the demo can do without belongs in install_build_tools.
install_demo_tools() {
    debian g++ cmake ninja-build git ccache libpng-dev libtiff-dev libstorm-dev zlib1g-dev libbz2-dev \
        libexpat1-dev libgeotiff-dev libproj-dev
    conda_libraries essentials xsimd=14.2 fmt=12.2
    if have ccache; then
        export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR="$PWD" CCACHE_NOHASHDIR=1
    fi
}

install_build_tools() {
    install_demo_tools
    debian pkg-config libopenexr-dev libmeshoptimizer-dev
    conda_libraries extras catch2=3.16 cli11=2.7
}

# What the tests compare the library with.
install_test_peers() { debian libboost-graph-dev libbullet-dev gdal-bin python3; }

# Debian's OpenCV 4 and conda-forge's 5 are each the faster at some job. The second takes 1.4 GB.
install_bench_peers() {
    debian libbullet-dev libgdal-dev libopencv-imgproc-dev librecast-dev libtcod-dev
    conda_forge embree embree=4.4 || echo "dev: going on without Embree 4 from conda-forge" >&2
    conda_forge opencv libopencv=5.0 || echo "dev: going on without OpenCV 5 from conda-forge" >&2
    conda_forge edt edt=3.1 python=3.11 || echo "dev: going on without edt from conda-forge" >&2
}

# cached COMPILER ARGS...: through ccache, where there is one.
cached() { ${CMAKE_CXX_COMPILER_LAUNCHER:+"$CMAKE_CXX_COMPILER_LAUNCHER"} "$@"; }

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}
