"""What wrappers and shells print around the commands that they run."""

from sayso.effects.runners.output.lines import Output
from sayso.text.patterns import pattern

# A needle for the search, and the shape of the line.
_FAILURES = (
    ("make", r"g?make(?:\[\d+\])?: \*\*\* (?!.*\(ignored\)$)"),
    (
        "npm ",
        r"npm (?:error|ERR!) (?:Lifecycle script|[Mm]issing script|command failed|Test fail)",
    ),
    ("npm ", r"npm (?:error|ERR!) (?:code (?:[1-9]|ENOENT|ELIFECYCLE)|could not determine executable)"),
    ("ELIFECYCLE", r"\s*\[?ELIFECYCLE\b"),
    ("ERR_PNPM_", r"\s*\[?ERR_PNPM_\w+"),
    ("error", r'error: (?:script )?"[^"]+" (?:exited with code [1-9]|was terminated)|error: Script not found "'),
    ("error", r'error Command (?:failed with exit code [1-9]|"[^"]+" not found)'),
    (
        "error",
        r"error: (?:[Rr]ecipe `[^`]+` failed|Justfile does not contain recipe|Failed to spawn: `|no such command)",
    ),
    ("Exited with code", r"Exited with code [1-9]"),
    ("ERROR", r"(?:mise )?ERROR (?:task failed|no task )|\s*ERROR +run failed: command"),
    ("task: ", r'task: (?:Failed to run task|Task "[^"]+" does not exist)'),
    ("NX ", r"[\s>]*NX +(?:Running|Ran) targets? .* failed"),
    ("evaluation failed", r"\s*evaluation failed :\("),
    ("nox > ", r"nox > Session \S+ failed"),
    ("rake aborted!", r"rake aborted!"),
    ("returned with error code", r"Script .* returned with error code [1-9]"),
    ("husky - ", r"husky - \S+ (?:script failed|hook exited with code [1-9])"),
    (
        "not found",
        r"(?:\S*sh|\(eval\)|\S+: line \d+)(?:: ?(?:line )?\d+)?: (?:\S+: (?:command )?not found$|command not found: )",
    ),
    ("No such file", r"\S*sh: (?:line \d+: )?\S+: No such file or directory$"),
    ("No module named", r"\S*python[\d.]*(?:\.exe)?: No module named "),
    ("pytest: error: ", r"pytest: error: (?:unrecognized arguments|argument )"),
    ("failed to run command", r"(?:timeout|env|nice): failed to run command "),
    ("is not recognized", r"'\S+' is not recognized as an internal or external command"),
)
_FAILURE = pattern("|".join(f"(?:{shape})" for _, shape in _FAILURES))
# A check that never began: its script, target or program does not exist, or it was called in a wrong way.
_NEVER_BEGAN = pattern(
    r"\s*(?:npm (?:error|ERR!) (?:[Mm]issing script|could not determine executable"
    r"|enoent Could not read package)"
    r"|\[?ERR_PNPM_(?:\w*NO_SCRIPT|NO_IMPORTER_MANIFEST|NO_PKG_MANIFEST|\w+\W+Command \S+ not found)"
    r"|No projects matched the filters|error: (?:Script not found|No packages matched)|error Command \S+ not found"
    r"|Usage Error: |g?make: \*\*\* No (?:rule to make target [^,]*$|targets specified)"
    r"|error: (?:Justfile does not contain recipe|Failed to spawn: `|no such (?:command|subcommand)"
    r"|no test target named|unexpected argument|package ID specification|could not find `Cargo\.toml`"
    r"|unknown (?:option|command))"
    r"|(?:mise )?ERROR no task |task: Task \S+ does not exist|Task '\S+' not found in |Don't know how to build task"
    r"|[×x] (?:Could not find task|No package found)|Volta error: Could not locate|MSBUILD : error MSB10(?:03|09|11)"
    r"|(?:.{0,60}: )?(?:\S*sh|\(eval\))(?:: ?(?:line )?\d+)?: (?:\S+: (?:command )?not found$|command not found: "
    r"|no such file or directory: |\S+: No such file or directory$)"
    r"|\S*python[\d.]*(?:\.exe)?: (?:No module named |can't open file )"
    r"|\S+: error: (?:unrecognized arguments|argument )|ERROR: (?:file or directory )?not found: "
    r"|flag provided but not defined|(?:Error: )?[Uu]nknown (?:option|flag)\b"
    r"|go: (?:cannot find main module|go\.mod file not)"
    r"|(?:timeout|env|nice): (?:failed to run command |\S+: No such file)|.{0,60}' is not recognized as )"
)
_NEVER_BEGAN_NEEDLES = (
    *("npm ", "ERR_PNPM", "rror", "ERROR", "make: ", "ot found", "No ", "no such", "not exist", "Could not find"),
    *("know how", "can't open", "flag", "option", "go: ", "failed to run", "not recognized"),
)

_SCRIPT_HEADER = pattern(r"(?m)^> \S+@\S* (\S+)")
_ECHO = pattern(r"(?:\$|nox >|task: \[[^\]]+\]|[\w.-]+: commands\[\d+\]>|cmd \[\d+\] \|) (\S.*)")
_NPM_HEADER = pattern(r"> (?:\S+@\S* \S+(?: \S.*)?|[\w:.-]+)$")
_NPM_ECHO = pattern(r"> (\S.*)")
_NOX_REMARK = pattern(r"Running session|Session |Creating virtual|Re-using|Ran multiple|Command |\* ")


def wrapper_failure(output: str) -> str:
    """The first line by which a wrapper or a shell says that a command failed, or ""."""
    hits = Output(output).find(_FAILURE, *dict.fromkeys(needle for needle, _ in _FAILURES))
    return hits[0][0].text if hits else ""


def never_began(output: str) -> list[str]:
    """The lines which say that a command could not be started."""
    return [line.text for line, _ in Output(output).find(_NEVER_BEGAN, *_NEVER_BEGAN_NEEDLES)]


def started_scripts(output: str) -> list[str]:
    """The names of the package scripts that npm or pnpm began."""
    return _SCRIPT_HEADER.findall(output) if "> " in output else []


def announced_commands(output: str) -> tuple[str, ...]:
    """The command lines that wrappers and git hooks echo before they run them, in order."""
    printed = Output(output)
    echoed = [
        (line.start, match[1])
        for line, match in printed.find(_ECHO, "$ ", "nox > ", "task: [", ": commands[", "cmd [")
        if not _NOX_REMARK.match(match[1])
    ]
    # npm names the script on one line and gives its command on the next, which sets both apart from a quotation.
    for line, _ in printed.find(_NPM_HEADER, "> "):
        if command := _NPM_ECHO.match("".join(printed.beside(line, 1))):
            echoed.append((line.start, command[1]))
    # mise cuts a long command at the terminal's width.
    return tuple(command.rpartition(" ")[0] if command.endswith("…") else command for _, command in sorted(echoed))
