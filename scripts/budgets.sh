# shellcheck shell=bash
# Times two cold builds beside the first release's, in seconds of CPU. Run it on a quiet machine. Sourced by ./dev.

# cpu_seconds COMMAND...
cpu_seconds() {
    local TIMEFORMAT='%U %S' took
    took=$({ time quietly "$@" 2>&3; } 3>&2 2>&1) || return
    awk '{ print $1 + $2 }' <<<"$took"
}

# judge NAME OURS RELEASE BUDGET: fails if the ratio is over the budget.
judge() {
    awk -v name="$1" -v ours="$2" -v release="$3" -v budget="$4" 'BEGIN {
        printf "%s: %.0f s, against the release'"'"'s %.0f: %.2f times, and the budget is %.2f\n",
            name, ours, release, ours / release, budget
        exit ours / release > budget
    }'
}

budget_first_run() {
    local release ours
    release=$(cpu_seconds "$trees/release/dev" demo) && ours=$(cpu_seconds "$trees/ours/dev" demo) || return
    judge "./dev demo" "$ours" "$release" 0.333
}

# The release's header is the whole library for SSE2. Ours is the core, for three instruction sets.
budget_single_header() {
    local release ours
    local compile=("${CXX:-g++}" -std=c++20 "${OPTIMISE:--O2}" -DELEVATION_DECLARATIONS_ONLY -DELEVATION_IMPLEMENTATION
        -c -o "$trees/single.o" -xc++ /dev/null)
    quietly "$trees/release/dev" single && quietly "$trees/ours/dev" single tiers surface generate &&
        release=$(cpu_seconds "${compile[@]}" -include "$trees/release/build/single/elevation.hpp") &&
        ours=$(cpu_seconds "${compile[@]}" -DELEVATION_DISPATCH -include "$trees/ours/build/single/elevation.hpp") || return
    judge "the core's single header" "$ours" "$release" 1.3
}

# budgets [first_run] [single_header]: of what is committed.
budgets() {
    install_build_tools
    trees=$(mktemp -d)
    trap 'rm -rf "$trees"' EXIT
    mkdir "$trees/release" "$trees/ours"
    git archive 9fc4678 | tar -x -C "$trees/release"
    git archive HEAD | tar -x -C "$trees/ours"
    export CCACHE_DISABLE=1
    local name over=0
    (($#)) || set -- first_run single_header
    for name in "$@"; do "budget_$name" || over=1; done
    return $over
}
