name: sayso run
description: Runs an agent within a contract, checks its claims, and fails the job unless the run is accepted.

inputs:
  command:
    description: The agent's command, such as `claude -p`. Quotes group words; no shell reads it.
    required: true
  prompt:
    description: Text for the agent's standard input. Put anything that other people wrote here, not in `command`.
    default: ""
  contract:
    description: The contract's file. By default sayso.toml, if there is one.
    default: ""
  options:
    description: More options of `sayso run`, such as `--yolo --writable ~/.cache`.
    default: ""
  working-directory:
    description: The workspace.
    default: "."
  prepare-sandbox:
    description: >-
      On a GitHub-hosted Linux runner, install bubblewrap and allow user namespaces, which Ubuntu 24.04 forbids and
      which sayso's sandbox and Codex's both need. A self-hosted runner is never changed.
    default: "true"

outputs:
  exit-code:
    description: 0 accepted, 1 rejected, 2 bad input or no approval, 3 unmeasured.
    value: ${{ steps.run.outputs.exit-code }}
  reports:
    description: The folder with answer.txt, receipt.json, junit.xml and summary.md.
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false # the project's checks keep the job's own Python

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$(mktemp -d "$RUNNER_TEMP/sayso-XXXXXX")"
        "$PYTHON" -I -m venv "$venv"
        "$venv/bin/python" -I -m pip install --quiet -c "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH"
        echo "python=$venv/bin/python" >> "$GITHUB_OUTPUT"

    # A hosted runner is thrown away after the job. On any other machine we only say what is missing.
    - id: sandbox
      if: runner.os == 'Linux'
      shell: bash
      env:
        PREPARE: ${{ inputs.prepare-sandbox }}
      run: |
        works() { bwrap --unshare-user --unshare-net --ro-bind / / true 2>/dev/null; }
        setting=kernel.apparmor_restrict_unprivileged_userns
        is_restricted() { [ "$(sysctl -n "$setting" 2>/dev/null)" = 1 ]; }
        if ! works && [ "$PREPARE" = true ] && [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ]; then
          if ! command -v bwrap >/dev/null; then
            { sudo -n apt-get update -qq && sudo -n apt-get install -qq -y bubblewrap; } >/dev/null || true
          fi
          if is_restricted; then sudo -n sysctl -qw "$setting=0" || true; fi
        fi
        if ! works; then
          missing=""
          command -v bwrap >/dev/null || missing="Install the package bubblewrap. "
          if is_restricted; then missing="${missing}Run: sudo sysctl -w $setting=0"; fi
          echo "::warning title=sayso::bubblewrap does not work on this runner, so sayso uses Landlock if it can," \
            "and Codex's own sandbox may not start. ${missing:-Allow unprivileged user namespaces.}"
        fi

    # Inputs reach the script through the environment only, so none is ever read as code.
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SAYSO_PYTHON: ${{ steps.install.outputs.python }}
        SAYSO_COMMAND: ${{ inputs.command }}
        SAYSO_PROMPT: ${{ inputs.prompt }}
        SAYSO_CONTRACT: ${{ inputs.contract }}
        SAYSO_OPTIONS: ${{ inputs.options }}
      run: |
        exec "$SAYSO_PYTHON" -I - <<'SCRIPT'
        import os, pathlib, secrets, shlex, subprocess, sys, tempfile

        given = os.environ
        reports = pathlib.Path(tempfile.mkdtemp(prefix="sayso-reports-", dir=given["RUNNER_TEMP"]))
        files = {"receipt": "receipt.json", "junit": "junit.xml", "summary": "summary.md"}
        options = [f"--{name}={reports / file}" for name, file in files.items()]
        options += [f"--contract={given['SAYSO_CONTRACT']}"] if given["SAYSO_CONTRACT"] else []
        try:
            words = [*shlex.split(given["SAYSO_OPTIONS"]), *options, "--", *shlex.split(given["SAYSO_COMMAND"])]
        except ValueError as error:
            print(f"sayso: cannot split `command` or `options` into words: {error}", file=sys.stderr)
            sys.exit(2)

        # The agent can steer the job neither through the log nor through the runner's files.
        steering = ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY")
        environment = {name: value for name, value in given.items() if name not in steering}
        token = secrets.token_hex(16)
        print(f"::stop-commands::{token}", flush=True)
        with open(reports / "answer.txt", "wb") as answer:
            command = [sys.executable, "-I", "-m", "sayso", "run", *words]
            prompt = os.fsencode(given["SAYSO_PROMPT"])
            code = subprocess.run(command, input=prompt, stdout=answer, stderr=sys.stdout, env=environment).returncode
        print(f"::{token}::", flush=True)

        with open(given["GITHUB_OUTPUT"], "a") as outputs:
            outputs.write(f"exit-code={code}\nreports={reports}\n")
        if (reports / "summary.md").exists():
            with open(given["GITHUB_STEP_SUMMARY"], "ab") as page:
                page.write((reports / "summary.md").read_bytes())
        sys.exit(code)
        SCRIPT
