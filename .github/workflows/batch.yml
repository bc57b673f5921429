name: Batch fuzzing

# ClusterFuzzLite keeps a target's corpus in an artifact with a fixed name, and a run can hold only one of a name.
# So each sanitizer, and the pruning, has a run of its own, which starts from the corpus of the one before.
on:
  schedule:
    - cron: '17 1 * * *' # address
    - cron: '17 3 * * *' # undefined
    - cron: '17 5 * * *' # prune
  workflow_dispatch:
    inputs:
      sanitizer:
        type: choice
        options: [address, undefined]
      mode:
        type: choice
        options: [batch, prune]

permissions:
  actions: read
  contents: read

concurrency:
  group: ${{ github.workflow }}

jobs:
  batch:
    runs-on: ubuntu-24.04
    timeout-minutes: 110
    env:
      CHOSEN_SANITIZER: ${{ inputs.sanitizer || (github.event.schedule == '17 3 * * *' && 'undefined') || 'address' }}
      CHOSEN_MODE: ${{ inputs.mode || (github.event.schedule == '17 5 * * *' && 'prune') || 'batch' }}
    steps:
      # The actions take their system from .clusterfuzzlite/project.yaml in the workspace, or else use an older one.
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.CHOSEN_SANITIZER }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ env.CHOSEN_MODE }}
          fuzz-seconds: 3600
          sanitizer: ${{ env.CHOSEN_SANITIZER }}
