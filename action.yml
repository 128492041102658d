name: gates check
description: Finds the feature gates and metrics in your files that a Kubernetes upgrade will break.
inputs:
  paths:
    description: Files and folders, one on each line. Empty means the clusters of gates.toml, or without that file the whole repository.
  to:
    description: The version to check against, in quotes, or next or latest.
  from:
    description: The version that runs now, in quotes.
  fail-on:
    description: What fails the step (error, warning or new).
    default: error
  args:
    description: More arguments of `gates check`, one on each line.
  sarif-file:
    description: Also write the findings to this file, for code scanning.
outputs:
  exit-code:
    description: 0 when fine, 1 on findings, 2 when the check could not be done.
    value: ${{ steps.check.outputs.exit-code }}
runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    # Inputs travel in variables, so that no shell reads them as code.
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/check"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TO: ${{ inputs.to }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
