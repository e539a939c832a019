# shellcheck shell=bash
# Runs and lints tests/jolt. Sourced by ./dev.

jolt() {
    npm_packages tests/jolt
    build release elevation_cli
    local program="$PWD/build/release/elevation"
    cd tests/jolt || return
    node_modules/.bin/tsc --noCheck # `./dev lint` checks the types.
    ELEVATION_PROGRAM="$program" exec node node_modules/.out/collider_test.js
}

lint_jolt() {
    npm_packages tests/jolt
    (cd tests/jolt && npm run --silent lint)
}
