# shellcheck shell=bash
# Runs the shaders against the CPU. Sourced by ./dev.

# gpu [CATCH ARGS]: on a real adapter if there is one, and otherwise on lavapipe. With neither, the tests fail.
gpu() {
    debian mesa-vulkan-drivers libvulkan1
    if [[ -z ${ELEVATION_WEBGPU_PREFIX:-} ]] && ! conda_forge wgpu wgpu-native=27 webgpu-headers; then
        echo "dev: cannot install wgpu-native: install micromamba, or set ELEVATION_WEBGPU_PREFIX to where it is" >&2
        return 1
    fi
    grep -qsx 'ELEVATION_GPU:BOOL=ON' build/release/CMakeCache.txt || {
        rm -f build/release/.configured
        configure release -DELEVATION_GPU=ON "-DELEVATION_WEBGPU_PREFIX=${ELEVATION_WEBGPU_PREFIX:-$packages/wgpu}"
    }
    build release test_gpu docs_gpu_snippets
    # Mesa complains of a missing XDG_RUNTIME_DIR, though nothing here opens a window.
    XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-$PWD/build}" build/release/tests/gpu/test_gpu "$@"
}
