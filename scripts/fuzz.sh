# shellcheck shell=bash
# Runs the fuzzers in fuzz/. Sourced by ./dev.

# seed_corpus NAME FOLDER: a fuzzer starts from the fixtures that have its name as their extension.
seed_corpus() {
    local pattern="*.$1"
    [[ $1 != tiff ]] || pattern="*.tif"
    mkdir -p "$2"
    find tests/fixtures -name "$pattern" -exec cp {} "$2" \;
    [[ $1 != sidecars ]] || cp tests/fixtures/heightmaps/*.{prj,tfw,aux.xml} "$2"
    [[ $1 != water ]] || cp tests/fixtures/game.pollution "$2"
    [[ $1 != w3e ]] || cat tests/fixtures/warcraft/war3map.{w3e,wpm} >"$2/with_pathing"
    [[ $1 != w3e ]] || cat tests/fixtures/warcraft/lake/war3map.{w3e,wpm} >"$2/with_water"
}

# fuzz [SECONDS [NAME...]]: all at once. Logs, corpora and any input that breaks a reader stay in build/fuzz.
fuzz() {
    local seconds="${1:-600}" names=("${@:2}") name failed=0
    local -A runs
    ((${#names[@]})) || mapfile -t names < <(basename -s .cpp fuzz/*.cpp)
    debian clang libclang-rt-dev
    build fuzz "${names[@]/#/fuzz_}"
    for name in "${names[@]}"; do
        seed_corpus "$name" "build/fuzz/corpus/$name"
        nice -n 19 "build/fuzz/fuzz/fuzz_$name" "build/fuzz/corpus/$name" -max_total_time="$seconds" -timeout=60 \
            -malloc_limit_mb=512 -print_final_stats=1 -artifact_prefix="build/fuzz/$name-" &>"build/fuzz/$name.log" &
        runs[$name]=$!
    done
    for name in "${names[@]}"; do
        if wait "${runs[$name]}"; then
            echo "$name: clean after $(sed -n 's/^stat::number_of_executed_units: *//p' "build/fuzz/$name.log") inputs"
        else
            echo "$name: FAILED, see build/fuzz/$name.log"
            failed=1
        fi
    done
    return "$failed"
}
