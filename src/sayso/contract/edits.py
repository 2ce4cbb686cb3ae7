"""Whether a tool call that is about to run would break the scope. Tool hooks import this: standard library only."""

import os
from collections.abc import Iterator

from sayso.contract.scope import OBJECTIONS, Scope
from sayso.text.patterns import pattern

# The hosts' own file tools, and those of the reference file server. Any other tool's paths may be on another machine.
_WRITERS = frozenset(
    """write edit multiedit notebookedit write_file edit_file create_file delete_file move_file replace
    str_replace_editor str_replace_based_edit_tool""".split()  # noqa: SIM905
)
_PATCHERS = ("apply_patch", "patch")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "source", "destination")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCH_HEADER = pattern(r"(?m)^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$")
# Where hosts have their file tools keep plans and memory.
_HOSTS_NOTES = ("~/.claude/plans", "~/.claude/projects", "~/.gemini/tmp", "~/.local/share/opencode/plans")
_PATH_LIMIT = 300


def refusal(scope: Scope, tool: str, arguments: object, cwd: str) -> str:
    """What to tell the agent about a call that must not run. Empty for one that may."""
    for path, removes in written_paths(tool, arguments):
        objection = scope.objection(path, cwd, removes=removes)
        if objection and not (objection == "outside_workspace" and _is_hosts_note(path)):
            from sayso.text.sanitise import one_line

            return (
                f"[sayso] Nothing was written: {one_line(path, _PATH_LIMIT)} {OBJECTIONS[objection]}. "
                "Keep to the contract. If the task needs this file, stop and say so."
            )
    return ""


def written_paths(tool: str, arguments: object) -> Iterator[tuple[str, bool]]:
    """Each path that a file tool or a patch names, and whether it is removed rather than written."""
    given = arguments if isinstance(arguments, dict) else {"input": arguments}
    name = tool.lower().removeprefix("mcp__filesystem__")
    if name in _PATCHERS:
        for key in _PATCH_KEYS:
            headers = _PATCH_HEADER.findall(patch) if isinstance(patch := given.get(key), str) else ()
            yield from ((path.strip(), action == "Delete File") for action, path in headers)
    elif name in _WRITERS and given.get("command") != "view":
        for key in _PATH_KEYS:
            if isinstance(path := given.get(key), str) and path:
                yield path, key == "source" or name == "delete_file"


def _is_hosts_note(path: str) -> bool:
    folders = tuple(os.path.join(os.path.realpath(os.path.expanduser(folder)), "") for folder in _HOSTS_NOTES)
    return path.isprintable() and os.path.realpath(os.path.expanduser(path)).startswith(folders)
