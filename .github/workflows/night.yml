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
          # This one has Detour, and so the targets that ClusterFuzzLite's build lacks.
          - name: fuzz
            command: scripts/fuzz run all --seconds 300 --jobs "$(nproc)"
          # No other job has AFL++'s compiler, which is older.
          - name: afl
            command: scripts/fuzz run all --engine afl --seconds 30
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
