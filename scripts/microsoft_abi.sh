# shellcheck shell=bash
# The portability row msvc_abi: compiles with clang-cl, and reads the symbols. Nothing is run, since MinGW's and
# libc++'s headers stand in for Microsoft's. Sourced by portability.sh.

# functions_in [NM OPTION] OBJECT...: mangled names, sorted.
functions_in() { "$llvm/llvm-nm" --defined-only "$@" | awk '$2 ~ /^[Tt]$/ { print $3 }' | sort -u; }

# refuse_any WHY: fails if it reads any symbol.
refuse_any() {
    local symbols
    symbols=$(cat)
    [[ -z $symbols ]] && return 0
    echo "dev: $1:" >&2
    "$llvm/llvm-undname" <<<"$symbols" >&2
    return 1
}

# for_microsoft OBJECT ARGS...
for_microsoft() {
    cached "$llvm/clang-cl" "${stand_ins[@]}" -std:c++20 -W4 -WX -Iinclude -imsvc "$packages/essentials/include" \
        -c "-Fo$folder/$1.obj" "${@:2}"
}

# The project's own build, in Debug, must optimise its kernels until they share nothing.
check_built_kernels() {
    quietly cmake -S tests/portability -B "$folder/build" -G Ninja -DCMAKE_BUILD_TYPE=Debug -DELEVATION_WERROR=ON \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 "-DCMAKE_CXX_COMPILER=$llvm/clang-cl" \
        "-DCMAKE_CXX_FLAGS=${stand_ins[*]}" -DCMAKE_MSVC_DEBUG_INFORMATION_FORMAT= -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "-DCMAKE_RC_COMPILER=$llvm/llvm-rc"
    if grep '"command"' "$folder/build/compile_commands.json" | grep -v -e -ffp-contract=off >&2; then
        echo "dev: those commands let clang-cl fuse float operations" >&2
        return 1
    fi
    local objects
    mapfile -t objects < <(ninja -C "$folder/build" -t targets all | grep -o '^.*/elevation_kernels_[a-z]*_avx2\.dir/.*\.obj')
    quietly ninja -C "$folder/build" -j "$jobs" elevation_feature_base "${objects[@]}"
    functions_in --extern-only "${objects[@]/#/$folder/build/}" >"$folder/built.txt"
    grep -q run_compiled "$folder/built.txt"
    sed '/kernels_avx2\|run_compiled/d' "$folder/built.txt" | refuse_any "optimised kernels share these functions"
}

# Unoptimised, xsimd and the standard library leave functions behind, but this library must not.
check_unoptimised_kernels() {
    printf '#include <%s>\n' include/elevation/detail/*/*_kernel.hpp | sed 's|<include/|<|' >"$folder/kernels.cpp"
    for_microsoft kernels -Od -arch:AVX512 -DELEVATION_DECLARATIONS_ONLY -DELEVATION_KERNELS_APART \
        -DELEVATION_ISA=kernels_avx512 -DELEVATION_NATIVE=avx512 "$folder/kernels.cpp"
    functions_in --extern-only "$folder/kernels.obj" >"$folder/kernels.txt"
    grep -q run_compiled "$folder/kernels.txt"
    sed '/kernels_avx512\|run_compiled/d; /@std@@\|@xsimd@@/d; /@elevation@@/!d' "$folder/kernels.txt" |
        refuse_any "unoptimised kernels share these. Mark a function ELEVATION_INLINE, and initialise a struct with {}"
}

# Every header compiles, and files for SSE2 and AVX2 each keep their own public functions.
check_headers() {
    for_microsoft headers -Od -arch:AVX2 tests/header_only/under_engine_macros.cpp
    local level calls='best_backend@\|is_available@\|bake_exits@\|set_backend@\|?0Workspace@\|run_vector@\|@isa_'
    for level in Od O2; do
        for_microsoft sse2 "-$level" tests/portability/microsoft/probe.cpp
        for_microsoft avx2 "-$level" -arch:AVX2 tests/portability/microsoft/probe.cpp
        functions_in "$folder/avx2.obj" | grep -c "$calls" >/dev/null
        comm -12 <(functions_in --extern-only "$folder/sse2.obj") <(functions_in --extern-only "$folder/avx2.obj") |
            sed -n "/$calls/p" | refuse_any "header-only files for SSE2 and AVX2 share these at -$level"
    done
}

# expect_link links|refused FLAGS FLAGS: of two header-only files. Without __clang__ they ask what MSVC would.
expect_link() {
    local outcome=links output
    # shellcheck disable=SC2086
    "$llvm/clang-cl" -c "-Fo$folder/first.obj" $2 -Tp include/elevation/core/config.hpp -w
    # shellcheck disable=SC2086
    "$llvm/clang-cl" -c "-Fo$folder/second.obj" $3 -Tp include/elevation/core/config.hpp -w
    output=$("$llvm/lld-link" -dll -noentry -nodefaultlib "-out:$folder/mixed.dll" "$folder"/{first,second}.obj 2>&1) ||
        outcome=failed
    [[ $output != *"mismatch detected for 'elevation_instruction_set'"* ]] || outcome=refused
    [[ $outcome == "$1" ]] || { echo "dev: linking '$2' with '$3': $outcome, not $1. $output" >&2 && return 1; }
}

check_linking() {
    expect_link links -arch:AVX2 -arch:AVX2
    expect_link refused "" -arch:AVX2
    expect_link links -DELEVATION_MIXED_FLAGS "-DELEVATION_MIXED_FLAGS -arch:AVX2"
    local msvc="-U__clang__ -DELEVATION_MIXED_FLAGS" linked=-DELEVATION_DECLARATIONS_ONLY
    expect_link refused "$msvc" "$msvc -arch:AVX2"
    expect_link refused "$msvc $linked" "$msvc -arch:AVX2"
    expect_link links "$msvc $linked -DELEVATION_IMPLEMENTATION" "$msvc $linked -arch:AVX2"
}

row_msvc_abi() {
    debian clang clang-tools lld llvm libc++-dev mingw-w64-x86-64-dev
    local folder="$PWD/$portable/msvc_abi" llvm stand_ins
    llvm=$(dirname "$(realpath "$(command -v clang)")")
    stand_ins=(--target=x86_64-pc-windows-msvc -X -Zc:twoPhase "-imsvc$llvm/../include/c++/v1"
        "-imsvc$(clang -print-resource-dir)/include" -imsvc/usr/share/mingw-w64/include
        "-FI$PWD/tests/portability/microsoft/stand_ins.hpp")
    local -x CCACHE_COMPILERTYPE=clang-cl # ccache follows the link, and would take it for clang.
    mkdir -p "$folder"
    check_linking
    check_headers
    check_unoptimised_kernels
    check_built_kernels
    echo "  instruction sets are kept apart"
}
