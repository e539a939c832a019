# shellcheck shell=bash
# Runs tests/portability under other compilers, flags, CPUs and systems. Sourced by ./dev.
# Each row but msvc_abi checks the same pinned hashes on every back end that it has.

portable="build/portability"
link_flags=()
source scripts/microsoft_abi.sh

# header_only NAME COMPILER [FLAGS]: builds $portable/NAME from the single header.
header_only() {
    local name="$1"
    shift
    mkdir -p "$portable/include/elevation"
    quietly cmake "-DOUTPUT=$PWD/$portable/include/elevation/elevation.hpp" -P cmake/amalgamate.cmake
    cached "$@" -std=c++20 -Wall -Wextra -Wconversion -Wshadow -Werror -fno-exceptions -fno-rtti -I"$portable/include" -I. \
        -c tests/portability/main.cpp -o "$portable/$name.o"
    "$@" "${link_flags[@]}" "$portable/$name.o" -o "$portable/$name"
}

# dispatching NAME COMPILER: the single header with ELEVATION_DISPATCH, here and on a CPU without AVX.
dispatching() {
    debian qemu-user
    native "$@" -O2 -DELEVATION_DECLARATIONS_ONLY -DELEVATION_IMPLEMENTATION -DELEVATION_DISPATCH
    qemu-x86_64 -cpu qemu64 "$portable/$1" --only sse2
    qemu-x86_64 -cpu Haswell "$portable/$1" --only avx2 2>/dev/null
    objdump -d --no-show-raw-insn "$portable/$1.o" | awk -f tests/portability/wide_code.awk
}

# cross NAME SYSTEM PROCESSOR COMPILER: builds $portable/NAME/same_bits against the compiled, dispatching library.
cross() {
    quietly cmake -S tests/portability -B "$portable/$1" -G Ninja -DCMAKE_BUILD_TYPE=Release -DELEVATION_WERROR=ON \
        "-DCMAKE_SYSTEM_NAME=$2" "-DCMAKE_SYSTEM_PROCESSOR=$3" "-DCMAKE_CXX_COMPILER=$4" -DCMAKE_EXE_LINKER_FLAGS=-static
    quietly cmake --build "$portable/$1" -j "$jobs"
}

native() {
    header_only "$@"
    "$portable/$1"
}

# Tuned for Intel, GCC would leave the widest vectors unused.
fast=(-O3 -ffast-math -ffp-contract=fast -march=native -mtune=generic)

row_gcc_O0() { native gcc_O0 g++ -O0 -ffp-contract=off; }
row_gcc_fast() { native gcc_fast g++ "${fast[@]}"; }
row_clang_O0() { debian clang; native clang_O0 clang++ -O0; }
row_clang_fast() { debian clang; native clang_fast clang++ "${fast[@]}"; }
row_libcxx() { debian clang libc++-dev libc++abi-dev; native libcxx clang++ -O1 -stdlib=libc++; }
row_no_xsimd() { native no_xsimd g++ -O1 -DELEVATION_SCALAR_ONLY; }

row_single_gcc() { dispatching single_gcc g++; }
row_single_clang() { debian clang; dispatching single_clang clang++; }

row_dispatch() { build release same_bits >/dev/null; build/release/tests/portability/same_bits; }

row_no_avx() {
    debian qemu-user
    build release same_bits >/dev/null
    qemu-x86_64 -cpu qemu64 build/release/tests/portability/same_bits --only sse2
}

row_avx512() {
    build release same_bits >/dev/null
    if grep -qw avx512bw /proc/cpuinfo; then
        build/release/tests/portability/same_bits --only avx512
    else
        debian bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio
        scripts/on_skylake "$PWD/build/release/tests/portability/same_bits" --only avx512
    fi
}

row_aarch64() {
    debian g++-aarch64-linux-gnu qemu-user
    cross aarch64 Linux aarch64 aarch64-linux-gnu-g++
    qemu-aarch64 "$portable/aarch64/same_bits" --only neon
}

row_windows() {
    debian g++-mingw-w64-x86-64-posix wine wine64
    cross windows Windows AMD64 x86_64-w64-mingw32-g++-posix
    WINEPREFIX="$PWD/$portable/wine" WINEDEBUG=-all wine "$portable/windows/same_bits.exe"
}

row_wasm() {
    debian emscripten
    local link_flags=(-sSINGLE_FILE=1 -sALLOW_MEMORY_GROWTH=1 -sEXIT_RUNTIME=1)
    NODE_PATH=/usr/share/nodejs header_only wasm.js em++ -O2 -msimd128
    node "$portable/wasm.js" --only wasm
}

portability() {
    install_build_tools
    local row rows=(gcc_O0 gcc_fast clang_O0 clang_fast libcxx no_xsimd single_gcc single_clang dispatch no_avx
        avx512 aarch64 windows msvc_abi wasm)
    (($#)) || set -- "${rows[@]}"
    for row in "$@"; do
        declare -F "row_$row" >/dev/null || { echo "dev: the rows are ${rows[*]}" >&2 && return 1; }
        echo "portability: $row"
        "row_$row"
    done
}
