# shellcheck shell=bash
# Runs the shaders against the CPU. Sourced by ./dev.

# Where wgpu-native is, while a command builds elevation::gpu. Every other command turns that off again, so that none
# depends on which ran before it.
webgpu=""

use_webgpu() {
    if [[ -z ${ELEVATION_WEBGPU_PREFIX:-} ]] && ! conda_forge wgpu wgpu-native=27 webgpu-headers; then
        echo "dev: cannot install wgpu-native: install micromamba, or set ELEVATION_WEBGPU_PREFIX to where it is" >&2
        return 1
    fi
    webgpu="${ELEVATION_WEBGPU_PREFIX:-$packages/wgpu}"
}

# With a driver too, for what runs the shaders.
use_gpu() {
    debian mesa-vulkan-drivers libvulkan1
    use_webgpu
    # Mesa complains of a missing XDG_RUNTIME_DIR, though nothing here opens a window.
    export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-$PWD/build}"
}

# gpu [CATCH ARGS]: on a real adapter if there is one, and otherwise on lavapipe. With neither, the tests fail.
gpu() {
    use_gpu
    build release test_gpu docs_gpu_snippets
    build/release/tests/gpu/test_gpu "$@"
}
