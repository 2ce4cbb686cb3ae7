"""Commands that are not understood in detail: installers, project scripts, inline code, other programs."""

from collections.abc import Iterator

from sayso.effects.changes import Change
from sayso.effects.results import stated_outcome
from sayso.effects.shell.outcomes import Ran
from sayso.effects.shell.programs import INTERPRETERS, LEAVES_FILES_ALONE
from sayso.record.effects import Action, Effect, Hidden, Outcome, Unseen
from sayso.text.paths import names_file
from sayso.text.patterns import pattern
from sayso.text.words import split_words, word_set

_WRITES = pattern(
    r"""open\([^\n]{0,200}['"][wax]b?\+?['"]|[wW]riteFile|appendFile|shutil\.|FileUtils|file_put_contents"""
    r"""|inplace=True|subprocess|os\.(?:remove|replace|system)|\b(?:rm|cp|exec|spawn|mkdir|rename|copyFile)Sync"""
    r"""|\.(?:write|save|unlink|rename|mkdir|makedirs|rmdir|touch|export|extractall|download|upload|send)\w{0,20}\("""
    r"""|urlretrieve|['"](?:POST|PUT|PATCH|DELETE|install)['"]"""
    r"""|\.(?:dump|commit|create|update|delete|post|put|patch|to_(?:csv|excel|parquet|pickle|sql|feather|hdf|file))\("""
)
_CHANGES_DATA = pattern(
    r"(?i)\b(?:insert|update|delete|create|drop|alter|replace|truncate|vacuum|copy|grant|revoke)\s"
    r"|\.(?:sql|backup|import|read)\b"
)
_ASKS_FOR_DATA = pattern(r"(?i)\b(?:select|show|explain|describe|pragma)\b|\\[dl]|\.(?:tables|schema)|-l\b")
_DATABASES = word_set("sqlite3 psql mysql duckdb")
_QUOTED_PATH = pattern(r"""['"]([\w./~@-]{1,300}\.\w{1,10})['"]""")
_READING_WORDS = word_set(
    """list ls show status get view info describe logs log ps search query help version which capture capture-pane
    list-panes list-windows inspect ready env wait"""
)
_CHANGING_WORDS = word_set("add set update create remove rm delete install pull push")
# Elsewhere these subcommands only show something.
_WRITES_AFTER_ALL = (
    *(("go", "get"), ("terraform", "get"), ("dart", "pub"), ("flutter", "pub")),
    *(("changeset", "version"), ("lerna", "version")),
)
_SENDS_DATA = pattern(
    r"-[fsSLkiv]{0,5}[dFT]|--(?:data|json|form|upload-file|post-|body-)|(?:-\w{0,5}X|--\w+=)?(?:POST|PUT|PATCH|DELETE)$"
)
# What package managers print once they have installed.
_INSTALLED = pattern(
    r"(?m)^ ?(?:(?:added|removed|changed) \d+ packages?|up to date(?:,| in)|Successfully (?:un)?installed |Done in \d"
    r"|(?:Installed|Audited) \d+ packages? in |\d+ packages? installed|go: (?:added|upgraded) |Bundle complete!).*"
)
_PACKAGE_MANAGERS = word_set("npm pnpm yarn bun uv poetry pip pip3 cargo go bundle composer dotnet deno")
_MANIFESTS = {
    "uv": ("pyproject.toml", "uv.lock"),
    "poetry": ("pyproject.toml", "poetry.lock"),
    "cargo": ("Cargo.toml", "Cargo.lock"),
    "go": ("go.mod", "go.sum"),
    "bundle": ("Gemfile", "Gemfile.lock"),
    "composer": ("composer.json", "composer.lock"),
    "dotnet": ("*.csproj",),
}
_MANAGES_PACKAGES = word_set(
    "install i ci add remove rm uninstall update upgrade get mod sync lock require version pkg"
)


def other_effects(ran: Ran) -> Iterator[Effect]:
    step, call = ran.step, ran.call
    code = _inline_code(ran)
    outcome, line = _outcome(ran, inline=code is not None)
    leading = [word for word in step.operands[:3] if len(word) < 80 and " " not in word and "://" not in word]
    words = split_words(" ".join([step.program, *([] if code else leading)]))
    if step.program in _DATABASES:
        words += tuple(verb.strip().lower() for verb in _CHANGES_DATA.findall(step.text))
    read_only = _only_reads(ran, leading) if code is None else _WRITES.search(code) is None
    yield Action(
        call=call,
        step=ran.index,
        outcome=outcome,
        command=step.text,
        line=line,
        name=step.program,
        words=words,
        arguments=" ".join([*step.argv[1:], step.stdin or ""]),
        read_only=read_only,
    )
    only_remote = step.program in ("curl", "wget", "gh") and "download" not in leading
    if read_only or only_remote or step.program in LEAVES_FILES_ALONE:
        return
    if step.program in _PACKAGE_MANAGERS and leading[:1] and leading[0] in _MANAGES_PACKAGES:
        paths = _MANIFESTS.get(step.program, ("package.json", "*lock*"))
    else:
        what: Hidden = "inline_code" if code else "script" if _is_script(ran) else "program"
        text = code or step.text
        yield Unseen(call=call, step=ran.index, outcome=outcome, command=step.text, line=line, what=what, text=text)
        paths = tuple(dict.fromkeys(filter(names_file, _QUOTED_PATH.findall(code or ""))))
    for path in paths:
        change = Change(path, "edit", code, certain=False)
        yield change.made_by(call, ran.directory, step=ran.index, outcome=outcome, command=step.text, line=line)


def _outcome(ran: Ran, *, inline: bool) -> tuple[Outcome, str]:
    """An interpreter reports what ends its code. Any other program may fail without a word that is known here."""
    outcome, line = ran.outcome(reports_failure=inline)
    step = ran.step
    if outcome == "unknown" and step.program in _PACKAGE_MANAGERS and not ran.printed.errors:
        only = sum(other.program in _PACKAGE_MANAGERS for other in ran.steps) == 1
        installs = not _MANAGES_PACKAGES.isdisjoint(step.operands[:2])
        if installs and (only or ran.alone) and (installed := _INSTALLED.search(ran.output)):
            return "done", installed[0].strip()
    # Without --fail, curl exits 0 whatever the server answers.
    answered = step.program == "curl" and outcome in ("done", "unknown") and ran.alone
    if answered and (stated := stated_outcome(ran.output, "", step.text)):
        return stated, ran.output.strip().partition("\n")[0][:300]
    return outcome, line


def _inline_code(ran: Ran) -> str | None:
    step = ran.step
    if step.program.rstrip("0123456789.") not in INTERPRETERS or step.program in ("sh", "bash", "zsh"):
        return None
    flagged = (
        word for flag, word in zip(step.argv, step.argv[1:], strict=False) if flag in ("-c", "-e", "--eval", "-p")
    )
    return next(flagged, step.stdin if not step.operands else None)


def _only_reads(ran: Ran, leading: list[str]) -> bool:
    argv = ran.step.argv
    if ran.step.program in _DATABASES:
        statements = f"{' '.join(argv[1:])} {ran.step.stdin or ''}"
        return _ASKS_FOR_DATA.search(statements) is not None and _CHANGES_DATA.search(statements) is None
    if ran.step.program in ("curl", "wget"):
        return not any(_SENDS_DATA.match(word) for word in argv)
    if {"--help", "--version", "--dry-run"} & set(argv) or argv[-1] == "-h":  # before a value, `-h` is a host
        return True
    if (ran.step.program, *leading[:1]) in _WRITES_AFTER_ALL or _CHANGING_WORDS & set(leading[:2]):
        return False
    return len(leading) == 1 if leading[:1] == ["version"] else bool(_READING_WORDS & set(leading[:2]))


def _is_script(ran: Ran) -> bool:
    program = ran.step.program
    runs_tasks = program in _PACKAGE_MANAGERS or program in ("make", "just", "mise", "task", "source", ".")
    remote = program == "ssh" or (
        program in ("docker", "podman", "kubectl") and not {"exec", "run"}.isdisjoint(ran.step.argv)
    )
    return remote or runs_tasks or program in INTERPRETERS or "/" in ran.step.argv[0] or names_file(program)
