name: sayso pr
description: Holds a pull request's description against its diff and test reports. It needs only read access.

inputs:
  junit:
    description: JUnit XML files, one path or glob a line. Without any, claims about tests are unmeasured.
    default: ""
  description:
    description: A file with the description. By default the title and body of the event's pull request.
    default: ""
  base:
    description: The branch that it is to be merged into. By default the pull request's.
    default: ""
  second-opinion:
    description: A model that also reads the description, such as `anthropic:MODEL`. Give its key in `env`.
    default: "off"
  strict:
    description: Also fail when a claim could not be measured, or the model did not answer.
    default: "false"
  working-directory:
    description: The checkout, made with `fetch-depth` 0.
    default: "."

outputs:
  exit-code:
    description: 0 nothing refuted, 1 refuted, 2 bad input, 3 unmeasured (with `strict`).
    value: ${{ steps.check.outputs.exit-code }}
  summary:
    description: The Markdown file that was added to the job's summary.
    value: ${{ steps.check.outputs.summary }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false # later steps keep the job's own Python

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        project="$GITHUB_ACTION_PATH/../.."
        venv="$(mktemp -d "$RUNNER_TEMP/sayso-XXXXXX")"
        "$PYTHON" -I -m venv "$venv"
        "$venv/bin/python" -I -m pip install --quiet -c "$project/requirements.txt" "$project"
        echo "python=$venv/bin/python" >> "$GITHUB_OUTPUT"

    # The description is read from the event's file. It passes through no expression, variable or shell.
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SAYSO_PYTHON: ${{ steps.install.outputs.python }}
        SAYSO_PR_JUNIT: ${{ inputs.junit }}
        SAYSO_PR_DESCRIPTION: ${{ inputs.description }}
        SAYSO_PR_BASE: ${{ inputs.base }}
        SAYSO_PR_SECOND_OPINION: ${{ inputs.second-opinion }}
        SAYSO_PR_STRICT: ${{ inputs.strict }}
      run: exec "$SAYSO_PYTHON" -I "$GITHUB_ACTION_PATH/check.py"
