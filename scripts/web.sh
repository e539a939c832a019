# shellcheck shell=bash
# Builds, serves, drives and lints the playground. Sourced by ./dev.

playground="examples/web"

build_wasm() {
    have emcmake || debian emscripten
    install_demo_tools
    # Emscripten's CMake looks for packages only under its own root.
    [[ -f build/web/wasm/build.ninja ]] || quietly emcmake cmake -S . -B build/web/wasm -G Ninja \
        -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS=-msimd128 -fno-exceptions -fno-rtti" -DELEVATION_WEB=ON \
        -DELEVATION_{IO,C,PROGRAMS,TESTS,INSTALL}=OFF "-DCMAKE_FIND_ROOT_PATH=$packages/essentials"
    cmake --build build/web/wasm -j "$jobs" --target example_web
}

# web [--build | --drive [webgpu] [webgl2] | --port PORT]
web() {
    case "${1:-}" in
    "" | --build | --drive | --port) ;;
    *) echo "dev: web takes --port PORT, --build or --drive, not $1" >&2 && return 1 ;;
    esac
    npm_packages "$playground"
    [[ ${1:-} != --drive || -n ${CHROMIUM:-} ]] || have chromium || debian chromium
    build_wasm
    local out="$PWD/build/web" tools=node_modules/.tools/main.mjs
    cd "$playground" || return
    node_modules/.bin/esbuild tools/main.ts --bundle --platform=node --format=esm --packages=external \
        --log-level=warning --outfile=$tools
    exec node $tools "$out/wasm/examples/web/elevation.wasm" "$out" "$@"
}

lint_web() {
    npm_packages "$playground"
    (cd "$playground" && npm run --silent lint)
}
