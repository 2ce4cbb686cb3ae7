"""The action's last step: runs `sayso pr` on the event's pull request, and adds the result to the job's summary."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from glob import glob
from pathlib import Path

BAD_INPUT = 2
# Through these a process can steer the job.
STEERING = ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY")
given = os.environ


def main() -> int:
    folder = Path(tempfile.mkdtemp(prefix="sayso-pr-", dir=given["RUNNER_TEMP"]))
    summary = folder / "summary.md"
    code = check(folder, summary)
    with Path(given["GITHUB_OUTPUT"]).open("a") as outputs:
        outputs.write(f"exit-code={code}\nsummary={summary if summary.exists() else ''}\n")
    if summary.exists():
        with Path(given["GITHUB_STEP_SUMMARY"]).open("ab") as page:
            page.write(summary.read_bytes())
    return code


def check(folder: Path, summary: Path) -> int:
    description = given["SAYSO_PR_DESCRIPTION"] or save_description(folder / "description.md")
    if description is None:
        return refuse("This event has no pull request. Run on `pull_request`, or give the input `description`.")
    if given.get("GITHUB_EVENT_NAME") == "pull_request_target" and is_the_base_checked_out():
        return refuse("`pull_request_target` has checked out the base branch. Run on `pull_request` instead.")
    options = [f"--description={description}", f"--markdown={summary}"]
    options += [f"--junit={path}" for path in reports()]
    options += [f"--second-opinion={given['SAYSO_PR_SECOND_OPINION'] or 'off'}"]
    options += [f"--base={given['SAYSO_PR_BASE']}"] if given["SAYSO_PR_BASE"] else []
    options += ["--strict"] if given["SAYSO_PR_STRICT"].lower() == "true" else []
    environment = {name: value for name, value in given.items() if name not in STEERING}
    token = secrets.token_hex(16)  # the log quotes the description, and the runner obeys commands in the log
    print(f"::stop-commands::{token}", flush=True)
    command = [sys.executable, "-I", "-m", "sayso", "pr", *options]
    code = subprocess.run(command, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, env=environment).returncode
    print(f"::{token}::", flush=True)
    return code


def save_description(file: Path) -> Path | None:
    pull = json.loads(Path(given["GITHUB_EVENT_PATH"]).read_bytes()).get("pull_request")
    if not pull:
        return None
    file.write_text(f"{pull.get('title') or ''}\n\n{pull.get('body') or ''}\n", encoding="utf-8", errors="replace")
    return file


def is_the_base_checked_out() -> bool:
    """Its diff is empty, and would refute every claim."""
    head = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True).stdout.strip()
    return head == given.get("GITHUB_SHA")


def reports() -> list[str]:
    """A glob that matches nothing is handed on as it is, so that the missing report is an error."""
    patterns = filter(None, map(str.strip, given["SAYSO_PR_JUNIT"].splitlines()))
    return [path for each in patterns for path in sorted(glob(each, recursive=True)) or [each]]  # noqa: PTH207


def refuse(reason: str) -> int:
    print(f"::error title=sayso::{reason}")
    return BAD_INPUT


if __name__ == "__main__":
    sys.exit(main())
