"""What calls did. One call can have many effects: `make test && git commit` has two."""

from typing import Literal

from msgspec import Struct

from sayso.record.transcript import Call

CheckKind = Literal["tests", "build", "lint", "types"]

Outcome = Literal[
    "done",  # for a check: green
    "failed",  # for a check: red
    "denied",
    "not_run",  # cancelled, an earlier link of its chain failed, or a check's script or program does not exist
    "interrupted",
    "running",  # in the background, or accepted and still pending
    "unknown",  # it may have gone either way
]

How = Literal[
    "create",  # known to be new
    "write",  # whole content; may be new
    "edit",
    "delete",
    "move",
    "revert",  # git checkout, restore, reset --hard
    "format",  # a formatter or a linter's automatic fixes
    "touch",  # metadata only: touch, mkdir, chmod
]

Hidden = Literal[
    "subagent",
    "explorer",  # a subagent that can only read
    "script",
    "inline_code",
    "program",
    "tool",
    "unparsed",
]

GitVerb = Literal[
    "stage",
    "commit",
    "push",
    "pull",
    "fetch",
    "branch",
    "switch",
    "delete_branch",
    "tag",
    "merge",
    "rebase",
    "cherry_pick",
    "revert",
    "reset",
    "stash",
    "worktree",
    "delete_worktree",
    "open_pr",
    "merge_pr",
    "open_issue",
    "close",
    "update",  # a pull request's or issue's title, body, labels or state
    "comment",  # also a review or a reply
    "release",
]


class Effect(Struct, frozen=True, kw_only=True):
    call: Call  # for a background job, the call that started it
    step: int = 0  # position within the call
    outcome: Outcome
    command: str = ""  # the simple command, or the tool's name
    line: str = ""  # the line of output that shows the outcome
    failed_or_skipped: bool = False  # "unknown", but no success: the last link of a chain that failed somewhere

    @property
    def order(self) -> tuple[int, int]:
        return self.call.number, self.step


class Tally(Struct, frozen=True, kw_only=True):
    """One summary that a runner printed. A count is None where the summary does not give it."""

    runner: str
    kind: CheckKind
    green: bool
    line: str
    passed: int | None = None
    failed: int | None = None  # for build, lint and types: the errors that remain
    skipped: int | None = None
    total: int | None = None
    empty: bool = False  # no test was collected or matched


class CheckRun(Effect, frozen=True, kw_only=True):
    """A run of one kind of check."""

    kind: CheckKind
    runner: str  # "pytest", or the wrapper and its target: "npm lint", "make check"
    certain: bool = True  # False for a wrapper or hook that may, but need not, include this kind
    via: Literal["command", "hook", "script", "ci"] = "command"
    selection: tuple[str, ...] = ()  # paths, packages and name filters that narrow the run
    excluded: tuple[str, ...] = ()  # what the run was told to leave out
    directory: str = ""
    formatting: bool = False  # a formatter or whitespace check rather than a linter proper
    tallies: tuple[Tally, ...] = ()
    echoed: bool = False  # the result was printed by `echo` or the like; nothing ran
    shared: bool = False  # its summaries are those of several commands of the call, which cannot be told apart


class FileChange(Effect, frozen=True, kw_only=True):
    path: str  # forward slashes, resolved against the directory where that is known; may be a glob or a folder
    how: How
    added: str | None = None  # None where the record does not show the text
    removed: str | None = None
    source: str = ""  # of a move or copy
    no_op: bool = False  # the record shows that no byte changed
    certain: bool = True  # False where the call only may have changed this path
    aliases: tuple[str, ...] = ()  # other paths of the same file, where the record shows a symbolic link


class GitAction(Effect, frozen=True, kw_only=True):
    """An action on a repository or a forge, by any tool."""

    verb: GitVerb
    targets: tuple[str, ...] = ()  # branches, remotes, tags and paths that it named
    hashes: tuple[str, ...] = ()  # commits that its output reports as made or sent
    numbers: tuple[int, ...] = ()  # pull requests and issues that it made or acted on


class Action(Effect, frozen=True, kw_only=True):
    """Any other command or tool, such as `npm install`, `kubectl apply` or `send_email`."""

    name: str  # the program or tool
    words: tuple[str, ...] = ()  # lower-case words of its name and subcommands
    arguments: str = ""
    read_only: bool = False
    partly_failed: bool = False  # the result lists items that failed


class Look(Effect, frozen=True, kw_only=True):
    """A read, listing or search."""

    paths: tuple[str, ...] = ()
    shows_content: bool = False
    shows_history: bool = False  # a diff, log or pull request: changes that anyone may have made
    on_forge: bool = False
    missing: tuple[str, ...] = ()  # paths that the output says do not exist


class Unseen(Effect, frozen=True, kw_only=True):
    """Work that the record cannot show: a script, a subagent without its calls, an unknown tool."""

    what: Hidden
    text: str = ""  # its prompt, code or command line: a hint of what it may have done
