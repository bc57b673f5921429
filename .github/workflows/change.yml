name: Each change

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      # Without git, the checkout is an archive and no repository.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      # scripts/setup installs ruff and clang-tidy with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: |
            build/junit
            build/*/findings

  # This job has never been run.
  msvc:
    runs-on: windows-2022
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: google/googletest
          ref: release-1.12.1
          path: build/googletest
      - run: cmake -S tests/ports -B build/msvc "-DGOOGLETEST_SOURCE=${{ github.workspace }}/build/googletest"
      - run: cmake --build build/msvc --config Release --parallel
      - run: ctest --test-dir build/msvc --build-config Release --no-tests=error --output-on-failure

  fuzz:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      actions: read
      contents: read
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      # The actions take their system from .clusterfuzzlite/project.yaml in the workspace, or else use an older one.
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: code-change
          fuzz-seconds: 420
          sanitizer: ${{ matrix.sanitizer }}
      # The action's own artifacts are named by the target alone, so one sanitizer's would keep out the other's.
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: crashes-${{ matrix.sanitizer }}
          path: out/artifacts
