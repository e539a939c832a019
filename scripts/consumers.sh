# shellcheck shell=bash
# Uses the library as others would, from a folder outside the tree. Sourced by ./dev.

strict=(-std=c++20 -Wall -Wextra -Wconversion -Wshadow -Werror -fno-exceptions -fno-rtti)

# game NAME FLAVOURS [CMAKE ARGS]: builds and runs tests/consumers/cmake against each of elevation::FLAVOURS.
game() {
    local folder="$outside/$1" flavours="$2" flavour
    shift 2
    quietly cmake -S "$outside/cmake" -B "$folder" -G Ninja "-DFLAVOURS=${flavours// /;}" "$@"
    CCACHE_BASEDIR="$outside" quietly cmake --build "$folder" -j "$jobs"
    for flavour in $flavours; do (cd "$folder" && "./game_$flavour"); done
}

# use_prefix PREFIX FLAVOURS: through find_package and pkg-config.
use_prefix() (
    local prefix="$1" flags
    game "$(basename "$prefix")-game" "$2" -DWAY=find_package "-DCMAKE_PREFIX_PATH=$prefix"
    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name elevation.pc)")
    export PKG_CONFIG_PATH LD_LIBRARY_PATH="$PKG_CONFIG_PATH/.."
    read -ra flags < <(pkg-config --cflags --libs elevation-io)
    c++ -std=c++20 -DGAME_USES_FILES=1 "$outside/cmake/game.cpp" "${flags[@]}" -o "$outside/game"
    (cd "$outside" && ./game)

    # The program in the manual's page on C.
    sed -n '/^```c$/,/^```$/{//!p}' docs/c-interface.md >"$outside/game.c"
    read -ra flags < <(pkg-config --cflags --libs elevation-c)
    cc -std=c99 -Wall -Werror "$outside/game.c" "${flags[@]}" -o "$outside/game"
    "$outside/game" >/dev/null
)

use_static_archive() {
    build release >/dev/null
    quietly cpack --config build/release/CPackConfig.cmake -B "$outside/archive"
    mkdir "$outside/static"
    tar -xzf "$outside"/archive/*.tar.gz -C "$outside/static" --strip-components=1
    use_prefix "$outside/static" "elevation header_only io"
    "$outside/static/bin/elevation" --version >/dev/null

    mkdir "$outside/no-gpu"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(game CXX)' \
        'find_package(elevation REQUIRED COMPONENTS gpu)' >"$outside/no-gpu/CMakeLists.txt"
    local said
    said=$(cmake -S "$outside/no-gpu" -B "$outside/no-gpu" -G Ninja "-DCMAKE_PREFIX_PATH=$outside/static" 2>&1) || true
    [[ $said == *"gpu was not built"* && $said != *Imath* ]]
}

use_moved_shared_install() {
    quietly cmake -S . -B build/shared -G Ninja -DBUILD_SHARED_LIBS=ON -DELEVATION_PROGRAMS=OFF -DELEVATION_TESTS=OFF \
        -DELEVATION_INCREMENTAL=OFF -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0
    quietly cmake --build build/shared -j "$jobs"
    quietly cmake --install build/shared --prefix "$outside/first-place"
    mv "$outside/first-place" "$outside/shared"
    use_prefix "$outside/shared" "elevation io"
}

# Both ways use one build folder, so that the library is compiled once. Git sees only what is committed.
use_as_subproject() {
    game subproject elevation -DWAY=FetchContent "-DURL=file://$PWD" "-DTAG=$(git rev-parse HEAD)" -DCMAKE_UNITY_BUILD=ON
    game subproject elevation -DWAY=add_subdirectory
}

# With no remote: what is installed stands in for ConanCenter's packages.
use_conan() (
    conda_forge conan conan=2.26 || have conan || {
        echo "dev: skipping Conan, which needs micromamba to install" >&2
        return
    }
    conan=$(PATH="$packages/conan/bin:$PATH" command -v conan)
    export CONAN_HOME="$outside/conan-home" XSIMD_PREFIX="$packages/essentials" CCACHE_BASEDIR="$outside"
    mkdir "$CONAN_HOME"
    echo '{"remotes": []}' >"$CONAN_HOME/remotes.json"
    quietly "$conan" profile detect
    # With the flags of build/release, and so not Conan's -m64, the compiler's cache has the library already.
    cat >"$outside/profile" <<EOF
include(default)
[settings]
compiler.cppstd=20
[platform_tool_requires]
cmake/$(cmake --version | awk '{ print $3; exit }')
[conf]
tools.build:jobs=$jobs
tools.cmake.cmake_layout:test_folder=$outside/conan-games
tools.cmake.cmaketoolchain:generator=Ninja
tools.cmake.cmaketoolchain:extra_variables={"CMAKE_CXX_FLAGS_INIT": "", "ELEVATION_WERROR": {"value": "${CI:+ON}", "cache": True, "type": "BOOL"}}
EOF
    for package in xsimd/14.2.0 zlib/1.2.13 libpng/1.6.39 libtiff/4.5.0 expat/2.5.0 stormlib/9.22 proj/9.1.1 \
        libgeotiff/1.7.1 openexr/3.1.5 meshoptimizer/0.18; do
        quietly "$conan" export "$outside/conan/stand_in" --name "${package%/*}" --version "${package#*/}"
    done
    create() {
        quietly "$conan" create . --no-remote --build=missing --profile "$outside/profile" "${@/#/--options=elevation/*:}"
    }
    create
    create with_c=False with_io=True with_exr=True with_simplify=True
)

use_single_header() (
    single >/dev/null
    cp build/single/elevation.hpp "$outside/single"
    cd "$outside/single" || exit
    cached g++ "${strict[@]}" -O2 -include ../engine_macros.hpp -c main.cpp &
    if [[ -d $packages/essentials/include/xsimd ]]; then set -- -DWITH_OWN_XSIMD -isystem "$packages/essentials/include"; fi
    cached g++ "${strict[@]}" -O2 -march=native "$@" -c ramp.cpp
    wait $!
    if grep -qsw avx2 /proc/cpuinfo; then # Two instruction sets, which must share no kernel.
        [[ -z $(nm --defined-only -gj main.o ramp.o | grep -E 'bake_exits|isa_' | sort | uniq -d) ]]
    fi
    g++ main.o ramp.o -o inline
    ./inline >/dev/null

    cached g++ "${strict[@]}" -DELEVATION_DECLARATIONS_ONLY -DELEVATION_IMPLEMENTATION -c ramp.cpp
    g++ "${strict[@]}" -DELEVATION_DECLARATIONS_ONLY main.cpp ramp.o -o declared
    ./declared >/dev/null
)

# Each part alone has all that it needs.
use_single_parts() (
    local part
    for part in $(sed -n 's/^set(elevation_parts \(.*\))$/\1/p' cmake/parts.cmake); do
        quietly cmake "-DPARTS=$part" "-DOUTPUT=$outside/$part.hpp" -P cmake/amalgamate.cmake
        echo "$outside/$part.hpp"
    done | xargs -P "$jobs" -I{} g++ "${strict[@]}" -fsyntax-only -include {} -xc++ /dev/null
)

use_each_header_alone() {
    (cd include && printf '%s\n' elevation/*/*.hpp) |
        xargs -P "$jobs" -I{} g++ "${strict[@]}" -fsyntax-only -Iinclude -DELEVATION_SCALAR_ONLY \
            -include tests/header_only/engine_macros.hpp -include {} -xc++ /dev/null
}

# include_cost HEADER...: the memory that GCC's front end allocates, which follows its time and does not vary.
include_cost() {
    printf '#include <%s>\n' "$@" | g++ -std=c++20 -fsyntax-only -ftime-report -Iinclude -DELEVATION_DECLARATIONS_ONLY -xc++ - 2>&1 |
        awk '/TOTAL/ { size = $NF + 0; print ($NF ~ /M$/ ? size * 1024 : size) }'
}

keep_headers_light() {
    local standard crossing umbrella
    standard=$(include_cost span vector cstdint)
    crossing=$(include_cost elevation/tiers/crossing.hpp)
    umbrella=$(include_cost elevation/elevation.hpp)
    echo "  against <span>, <vector> and <cstdint>: crossing.hpp $((100 * crossing / standard))%, elevation.hpp $((100 * umbrella / standard))%"
    ((2 * crossing <= 3 * standard && umbrella <= 6 * standard))
}

consumers() {
    install_build_tools
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cp -r tests/consumers/* tests/header_only/engine_macros.hpp "$outside"
    local way
    (($#)) || set -- use_static_archive use_moved_shared_install use_as_subproject use_conan use_single_header \
        use_single_parts use_each_header_alone keep_headers_light
    for way in "$@"; do
        echo "consumers: ${way//_/ }"
        "$way"
    done
}
