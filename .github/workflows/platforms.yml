# What .ci/run cannot do on Linux: Microsoft's compiler and headers, and macOS. CMake fetches xsimd, fmt, CLI11 and Catch2.
name: platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # The core needs no package, so its answer does not wait on one. Debug builds optimise only the kernels.
  windows-hashes:
    runs-on: windows-2022
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        toolset: [v143, ClangCL]
        config: [Debug, Release]
    steps:
      - uses: actions/checkout@v4
      - run: cmake -S tests/portability -B build -T ${{ matrix.toolset }}
      - run: cmake --build build --config ${{ matrix.config }} --parallel
      - run: build/${{ matrix.config }}/same_bits.exe

  windows:
    runs-on: windows-2022
    timeout-minutes: 120
    steps:
      - name: Keep the fixtures' line endings
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/released takes each release from the history.
      - run: vcpkg install --triplet x64-windows libpng 'tiff[zstd,lerc]' expat libgeotiff proj
      - name: Build StormLib, since vcpkg's takes wide paths and does not tell its users
        run: |
          git clone --depth 1 --branch v9.31 https://github.com/ladislav-zezula/StormLib.git "$RUNNER_TEMP/storm"
          cmake -S "$RUNNER_TEMP/storm" -B "$RUNNER_TEMP/storm/build" -DSTORM_USE_BUNDLED_LIBRARIES=ON
          cmake --build "$RUNNER_TEMP/storm/build" --config Release --parallel
          cmake --install "$RUNNER_TEMP/storm/build" --prefix "$RUNNER_TEMP/packages"
      - run: >-
          cmake -B build -DCMAKE_PREFIX_PATH="$RUNNER_TEMP/packages"
          --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
      - run: cmake --build build --config Release --parallel
      - run: ctest --test-dir build --build-config Release --output-on-failure --parallel 4

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/released takes each release from the history.
      - run: brew install ninja libpng libtiff libgeotiff proj stormlib
      - run: cmake --preset release
      - run: cmake --build --preset release
      - run: ctest --preset release --parallel 3
