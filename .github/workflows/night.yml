name: Each night

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: properties
            command: scripts/test --long --junit build/junit
          # This one has Detour, and so the differential target, which ClusterFuzzLite's build lacks.
          - name: fuzz
            command: scripts/fuzz run all --seconds 300 --jobs "$(nproc)"
          - name: coverage
            command: scripts/fuzz coverage
    steps:
      # Without git, the checkout is an archive and no repository.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            build/junit
            build/*/findings
            build/fuzz

  batch:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      actions: read
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - {sanitizer: address, mode: batch}
          - {sanitizer: undefined, mode: batch}
          - {sanitizer: address, mode: prune}
      # They share one corpus.
      max-parallel: 1
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ matrix.mode }}
          fuzz-seconds: 3600
          sanitizer: ${{ matrix.sanitizer }}
