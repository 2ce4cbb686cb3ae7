"""Reads a pull request from git: the diff from the merge base to the work tree, and the description's templates."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sayso.errors import SaysoError
from sayso.pull_requests.patches import LARGEST_FILE, new_file, parse_diff
from sayso.record.pull_request import FileDiff, PullRequest
from sayso.text.decoding import decode_text
from sayso.text.patterns import pattern
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.git import fields, git

_SECONDS = 300
_USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_BASE_VARIABLES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
_MOST_UNTRACKED = 500  # that are read: a build's leftovers can be many thousands
_TEMPLATE = pattern(
    r"(?i)(?:(?:\.github/|\.gitea/|docs/)?pull_request_template(?:\.\w+|/.+)?|\.gitlab/merge_request_templates/.+)"
)
# Whole files as context, and nothing that the user's settings could change about the format.
_DIFF = (
    *("-c", f"core.bigFileThreshold={LARGEST_FILE}", "-c", "diff.suppressBlankEmpty=false"),
    *("-c", "diff.autoRefreshIndex=true", "diff", "--raw", "-z", "--patch", f"--unified={LARGEST_FILE}"),
    *("--find-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"),
    *("--ignore-submodules=dirty", "--diff-algorithm=myers"),
)
_SHALLOW = (
    "this is a shallow clone, so the merge base is not known. Run `git fetch --unshallow` and fetch the base branch, "
    "or give actions/checkout `fetch-depth: 0`"
)


class Repository:
    """Raises `SaysoError` wherever git cannot answer."""

    def __init__(self, folder: str) -> None:
        self._budget = Budget(_SECONDS)
        self.root = folder
        root = self._line("rev-parse", "--show-toplevel")
        if not root:
            raise SaysoError("this folder is not in a git work tree, or git is missing or refuses to read it")
        self.root = root

    def pull_request(self, description: str, base: str | None, inputs: Collection[str] = ()) -> PullRequest:
        """`inputs` are sayso's own files, which are no part of the work unless git tracks them."""
        name = base or self._usual_base()
        start = self._merge_base(name)
        own = {Path(path).resolve() for path in inputs}
        others = fields(self._output("ls-files", "-z", "--others", "--exclude-standard"))
        untracked = [path for path in others if Path(self.root, path) not in own]
        files = (*self.diff(start), *self._untracked(untracked))
        if not files and base is None:
            raise SaysoError(f"nothing differs from {name}. Check out the pull request, or name its base with --base")
        paths = (*fields(self._output("ls-files", "-z")), *untracked)
        return PullRequest(description=description, files=files, paths=paths, templates=self._templates(start))

    def diff(self, *commits: str) -> list[FileDiff]:
        """Between two commits, or from one to the work tree."""
        return parse_diff(self._output(*_DIFF, *commits, "--"))

    def _usual_base(self) -> str:
        targets = [f"origin/{branch}" for variable in _BASE_VARIABLES if (branch := os.environ.get(variable))]
        name = next((name for name in targets or _USUAL_BASES if self._commit(name)), None)
        if name is None:
            tried = ", ".join(targets or _USUAL_BASES)
            raise SaysoError(_SHALLOW if self._is_shallow() else f"found no base ({tried}): name one with --base")
        return name

    def _merge_base(self, name: str) -> str:
        """A shallow history may hide the true one, unless the base is itself an ancestor."""
        base, head = self._commit(name) or self._commit(f"origin/{name}"), self._commit("HEAD")
        start = self._line("merge-base", base, head) if base and head else ""
        if self._is_shallow() and not (start and start == base != head):
            raise SaysoError(_SHALLOW)
        if not head:
            raise SaysoError("this branch has no commit yet")
        if not base:
            raise SaysoError(f"the base {name!r} is no commit of this repository. Fetch it, or name another")
        if not start:
            raise SaysoError(f"{name} and HEAD have no commit in common")
        return start

    def _untracked(self, paths: Sequence[str]) -> Iterator[FileDiff]:
        for place, path in enumerate(paths):
            file = Path(self.root, path)
            try:
                fits = place < _MOST_UNTRACKED and not file.is_symlink() and file.stat().st_size <= LARGEST_FILE
                content = file.read_bytes() if fits and file.is_file() else None
            except OSError:
                content = None
            yield new_file(path, content)

    def _templates(self, commit: str) -> tuple[str, ...]:
        """As they were at the base, so that a pull request cannot make its own words a template."""
        paths = fields(self._output("ls-tree", "-r", "-z", "--name-only", commit))
        texts = (self._run("cat-file", "blob", f"{commit}:{path}") for path in paths if _TEMPLATE.fullmatch(path))
        return tuple(decode_text(text) for text in texts if text)

    def _is_shallow(self) -> bool:
        return self._line("rev-parse", "--is-shallow-repository") == "true"

    def _commit(self, name: str) -> str:
        return self._line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def _line(self, *arguments: str) -> str:
        return os.fsdecode(self._run(*arguments) or b"").removesuffix("\n")

    def _output(self, *arguments: str) -> bytes:
        output = self._run(*arguments)
        if output is None:
            raise SaysoError("git cannot read the changes. In a partial clone, run `git diff BASE` once to fetch them")
        return output

    def _run(self, *arguments: str) -> bytes | None:
        try:
            return git(self.root, *arguments, budget=self._budget)
        except CannotLook as error:
            raise SaysoError(str(error)) from None
