name: Vicinity
description: Check a fork of Detour, audit navmeshes, and keep what is found

inputs:
  detour:
    description: The folder that holds your Detour's sources. Without it, levels are audited on the system's.
  flags:
    description: Words for its compiler, such as -DDT_POLYREF64
  levels:
    description: Navmesh files or folders to audit, one to a line. A line may have wildcards.
  accept:
    description: Known causes that do not fail the run, with commas between, or known for all
    default: known
  baseline:
    description: A file from vicinity verify --write-baseline
  seconds:
    description: How long to check the Detour
    default: "30"
  artifact:
    description: The name of the artifact with the findings and the reports
    default: vicinity

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" "$RUNNER_TEMP/vicinity"'
      env:
        INPUT_DETOUR: ${{ inputs.detour }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_LEVELS: ${{ inputs.levels }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SECONDS: ${{ inputs.seconds }}
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/vicinity
        if-no-files-found: ignore
