"""A shell command as a flat list of simple commands, each with the operator that follows it."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct
from tree_sitter import Node, Parser

from sayso.effects.runners import strip_launchers
from sayso.effects.shell.grammar import bash
from sayso.effects.shell.heredocs import MARK, lift_heredocs
from sayso.effects.shell.programs import INERT, READ_ONLY
from sayso.text.commands import command_line
from sayso.text.paths import base_name
from sayso.text.patterns import pattern

_MOST_STEPS = 400  # loops are unrolled only this far
_MOST_EXPANDED = 1_000_000  # characters that variables may add; `a=$a$a` doubles them each time
_OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&"}
_BRANCHING = frozenset(["if_statement", "while_statement", "case_statement", "c_style_for_statement"])
_SHELLS = frozenset(["sh", "bash", "zsh", "dash"])
_GROUPS = frozenset(["subshell", "compound_statement", "for_statement", *_BRANCHING])
_SETS_THE_ENVIRONMENT = pattern(r"env|activate|rc$|profile|nvm|conda|asdf|sdkman")
# PowerShell's way to write `&&`.
_EXIT_ON_FAILURE = pattern(r"[;\n]\s*if ?\(\$LASTEXITCODE(?: -ne 0)?\) ?\{ ?(?:exit|throw)[^{}]{0,200}\}[; \t]*\n?")


class Step(Struct):
    argv: tuple[str, ...]  # unquoted, without launchers such as `sudo` or `uv run`
    typed: tuple[str, ...]  # unquoted, with them
    then: str = ";"  # one of ; && || | &, or $ where its output is substituted into the next command
    conditional: bool = False  # inside a block or substitution, so the call's exit code says nothing about it
    optional: bool = False  # inside a branch, so it may not have run at all
    stdin: str | None = None
    outputs: tuple[tuple[str, bool], ...] = ()  # files that it is redirected to, and whether it appends
    muted: bool = False  # its standard output is thrown away
    errors: Literal["shown", "merged", "dropped"] = "shown"  # "merged" into its standard output, by 2>&1
    program: str = ""
    operands: list[str] = []  # the arguments that are no options
    does_work: bool = False  # it is more than a look or the shell's own housekeeping

    def __post_init__(self) -> None:
        self.program = program = base_name(self.argv[0]) if self.argv else ""
        self.operands = _operands(self.argv)
        self.does_work = bool(program) and program not in READ_ONLY and program not in INERT
        if program in ("source", "."):  # `source deploy.sh` does work, and `source .venv/bin/activate` does none
            script = "".join(self.operands[:1])
            self.does_work = script.endswith(".sh") and not _SETS_THE_ENVIRONMENT.search(script)

    @property
    def text(self) -> str:
        return command_line(self.typed)


class Script(Struct):
    steps: list[Step]
    understood: bool
    first_exit: int  # the first step after which the script may end itself; the number of steps if it cannot


@lru_cache(maxsize=4096)
def parse(command: str) -> Script:
    """Agents repeat their commands, so the result is shared: do not change it."""
    walk = _Walk()
    guards = 0
    if "$LASTEXITCODE" in command:
        command, guards = _EXIT_ON_FAILURE.subn(" && ", command)
        command = command.rstrip().removesuffix("&&")
    try:
        walk.source(command)
    except RecursionError:
        walk.understood = False
    exits = (index for index, step in enumerate(walk.steps) if step.program == "exit" or (guards and step.then == "&&"))
    return Script(walk.steps, walk.understood, next(exits, len(walk.steps)))


def _operands(argv: tuple[str, ...]) -> list[str]:
    return [word for word in argv[1:] if not word.startswith("-")]


def _send(step: Step, target: str, operator: str, *, of_errors: bool) -> None:
    if operator == ">&" and target.isdecimal():
        if of_errors:
            step.errors = "dropped" if step.muted or (step.outputs and step.does_work) else "merged"
        return
    if target in ("/dev/stdout", "/dev/stderr"):
        return
    thrown_away = target.startswith("/dev/") or target.lower() in ("$null", "nul", "-")
    if of_errors or "&" in operator:
        step.errors = "dropped"
    if not thrown_away:
        step.outputs += ((target, operator.endswith(">>")),)
    elif not of_errors:
        step.muted = True


class _Walk:
    """Flattening also undoes the grammar's habit of reading `a && b 2>&1 | tail` as `(a && b) | tail`."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.understood = True
        self._variables: dict[str, str] = {}
        self._source = b""
        self._bodies: list[str] = []
        self._rounds = 0
        self._expanded = 0
        self._group = range(0)  # the steps of the block that ended last

    def source(self, command: str, conditional: bool = False) -> None:
        outer = self._source, self._bodies
        lifted, self._bodies = lift_heredocs(command)
        self._source = lifted.encode("utf-8", "replace")
        root = Parser(bash()).parse(self._source).root_node
        self.understood &= not root.has_error
        self._visit(root, conditional)
        self._source, self._bodies = outer

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def _visit(self, node: Node, conditional: bool) -> None:
        kind = node.type
        if kind == "command":
            self._command(node, conditional)
        elif kind in _OPERATORS:
            if self.steps:
                self._join(_OPERATORS[kind])
        elif kind == "variable_assignment":
            name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
            if name is not None and value is not None:
                self._variables[self._text(name)] = self._word(value)
        elif kind in ("file_redirect", "herestring_redirect"):
            if not self.steps:
                self.steps.append(Step((), ()))
            self._redirect(node, self.steps[-1])
            for step in self._just_closed():
                step.muted, step.errors = self.steps[-1].muted, self.steps[-1].errors
        elif kind == "test_command":
            self.steps.append(Step(("test",), ("test",), conditional=conditional))
        else:
            self._block(node, kind, conditional)

    def _block(self, node: Node, kind: str, conditional: bool) -> None:
        start = len(self.steps)
        branches = kind in _BRANCHING or kind == "function_definition"
        if kind == "for_statement":
            self._loop(node)
        else:
            for child in node.children:
                self._visit(child, conditional or branches or kind == "negated_command")
        if branches:
            for step in self.steps[start:]:
                step.optional = True
        if kind in _GROUPS:
            self._group = range(start, len(self.steps))

    def _just_closed(self) -> list[Step]:
        return self.steps[self._group.start :] if self._group.stop == len(self.steps) else []

    def _join(self, operator: str) -> None:
        """`(a && b) | tail` hides the exit codes of both."""
        self.steps[-1].then = operator
        if operator != "&&" and len(group := self._just_closed()) > 1:
            for previous, step in zip([None, *group], group, strict=False):
                step.conditional = True
                step.optional |= previous is not None and previous.does_work and previous.then in ("&&", "||")

    def _loop(self, node: Node) -> None:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable is None or body is None:
            return
        for value in [self._word(value) for value in node.children_by_field_name("value")] or ["*"]:
            self._variables[self._text(variable)] = value
            self._visit(body, True)
            self._rounds += 1
            if max(len(self.steps), self._rounds) > _MOST_STEPS:
                self.understood = False
                return

    def _expansion(self, text: str) -> str:
        value = self._variables.get(text.strip("${}"), text)
        self._expanded += len(value)
        if self._expanded <= _MOST_EXPANDED:
            return value
        self.understood = False
        return text

    def _command(self, node: Node, conditional: bool) -> None:
        words, redirects, start = [], [], len(self.steps)
        for child in node.children:
            if (kind := child.type).endswith("_redirect"):
                redirects.append(child)
            elif kind != "variable_assignment":
                words.append(self._word(child))
        typed = tuple(words)
        step = Step(strip_launchers(typed) or typed, typed, conditional=conditional)
        for redirect in redirects:
            self._redirect(redirect, step)
        if len(self.steps) > start:
            self.steps[-1].then = "$"
        argv, start = step.argv, len(self.steps)
        if step.program in _SHELLS and len(argv) > 2 and argv[1].startswith("-") and argv[1].endswith("c"):
            self.source(argv[2], conditional)
            self._group = range(start, len(self.steps))
        else:
            self.steps.append(step)

    def _redirect(self, node: Node, step: Step) -> None:
        targets = [self._word(child) for child in node.named_children if child.type != "file_descriptor"]
        operator = next((child.type for child in node.children if not child.is_named), "")
        if not targets:
            return
        if operator == "<<<":
            step.stdin = targets[0]
        elif targets[0].startswith(MARK):
            index = targets[0][len(MARK) :]
            step.stdin = self._bodies[int(index)] if index.isdecimal() and int(index) < len(self._bodies) else None
        elif operator in (">", ">>", "&>", "&>>", ">|", ">&"):
            _send(step, targets[0], operator, of_errors=self._text(node).startswith("2"))
        if targets[1:]:  # the grammar hands later arguments to the redirect
            step.argv += tuple(targets[1:])
            step.operands = _operands(step.argv)

    def _word(self, node: Node) -> str:
        kind = node.type
        if kind == "word":
            return self._text(node).replace("\\ ", " ")
        if kind == "raw_string":
            return self._text(node)[1:-1]
        if kind == "ansi_c_string":
            return self._text(node)[2:-1].replace("\\n", "\n")
        if kind in ("simple_expansion", "expansion"):
            return self._expansion(self._text(node))
        if kind in ("command_substitution", "process_substitution"):
            return self._substitution(node)
        if kind == "string":
            return self._quoted(node)
        if kind in ("concatenation", "command_name"):
            return "".join(map(self._word, node.children))
        return self._text(node).replace("\\ ", " ")

    def _quoted(self, node: Node) -> str:
        start = node.start_byte
        raw = self._source[start : node.end_byte]
        pieces, position = [], 1
        for child in node.named_children:
            if child.type != "string_content":
                pieces += [raw[position : child.start_byte - start].decode("utf-8", "replace"), self._word(child)]
                position = child.end_byte - start
        return ("".join(pieces) + raw[position:-1].decode("utf-8", "replace")).replace('\\"', '"')

    def _substitution(self, node: Node) -> str:
        before = len(self.steps)
        for child in node.named_children:
            self._visit(child, True)
        inner = self.steps[before:]
        if len(inner) == 1 and inner[0].argv == ("cat",) and inner[0].stdin is not None:
            self.steps.pop()
            return inner[0].stdin
        return "/tmp/*" if inner and inner[0].program == "mktemp" else "$(...)"
