"""Build systems whose goals include one another: `mvn package` compiles and tests on its way."""

from collections.abc import Sequence

from msgspec import Struct

from sayso.effects.runners.commands.arguments import Arguments, Options, read_arguments
from sayso.effects.runners.commands.check import Check
from sayso.effects.runners.names import read_name, word_set
from sayso.record.effects import CheckKind


class _System(Struct, frozen=True):
    name: str
    options: Options
    goals: dict[str, tuple[CheckKind, ...]]  # goals whose name does not say all that they do
    skips: str = ""  # options that turn the tests off


_BOTH: tuple[CheckKind, ...] = ("build", "tests")
_MAVEN = _System(
    "mvn",
    Options(
        filters="-pl --projects -Dtest -Dit.test -Dgroups", excludes="-DexcludedGroups", valued="-f -s -P -T -l -rf"
    ),
    {"package": _BOTH, "install": _BOTH, "verify": _BOTH, "deploy": _BOTH, "test-compile": ("build",)},
    skips="-DskipTests -Dmaven.test.skip",
)
_GRADLE = _System(
    "gradle",
    Options(filters="--tests", excludes="-x --exclude-task", valued="-p --project-dir", inert="-m --dry-run"),
    {"build": _BOTH, "check": ("tests",), **dict.fromkeys(("jar", "bootJar", "classes", "testClasses"), ("build",))},
)
_XCODE = _System(
    "xcodebuild",
    Options(
        valued="-scheme -target -project -workspace -destination -derivedDataPath -configuration -testPlan "
        "-resultBundlePath -xctestrun",
        inert="-list -showBuildSettings -showdestinations -showTestPlans -resolvePackageDependencies -exportArchive",
    ),
    {"archive": ("build",), "build-for-testing": ("build",)},
)
_SBT = _System("sbt", Options(), {"package": ("build",), "Test/compile": ("build",)})
_SYSTEMS = {
    **dict.fromkeys(("mvn", "mvnw", "mvnd"), _MAVEN),
    **dict.fromkeys(("gradle", "gradlew"), _GRADLE),
    **dict.fromkeys(("sbt", "sbtn"), _SBT),
    "xcodebuild": _XCODE,
}

_COMMON_GOALS = word_set("clean compile test build check assemble")
_COMPILING_GOALS = ("compile", "assemble")  # `compileTestJava` runs no test
_ONLY_TESTING = "-only-testing:"


def lifecycle_checks(program: str, words: Sequence[str]) -> tuple[Check, ...] | None:
    """The checks of a build system, or None where the program is not one."""
    if not (system := _SYSTEMS.get(program)):
        return None
    # `-DskipTests=false` says nothing, and is easier dropped than understood.
    words = [word for word in words if not word.endswith("=false")]
    named = (word for word in words if "/" not in word and read_name(word).kinds)
    arguments = read_arguments(words, system.options, _COMMON_GOALS.union(system.goals, named))
    if arguments.inert:
        return ()
    goals = [goal for goal in arguments.operands if "=" not in goal]
    if system is _XCODE and not goals and arguments.has("-scheme -target -project"):
        goals = ["build"]
    stated = [check for goal in goals for check in _goal_checks(system, goal, arguments)]
    return _with_compilation(stated, arguments)


def _goal_checks(system: _System, goal: str, arguments: Arguments) -> list[Check]:
    project, _, task = goal.rpartition(":") if system is _GRADLE else ("", "", goal)
    meaning = read_name(task)
    kinds: tuple[CheckKind, ...] = system.goals.get(task, meaning.kinds)
    if task.startswith(_COMPILING_GOALS):
        kinds = ("build",)
    skips = tuple(sorted(arguments.flags.intersection(system.skips.split())))
    untested = task == "build" and not {"test", "check"}.isdisjoint(arguments.excluded)
    if "tests" in kinds and (skips or task in arguments.excluded or untested):
        kinds = ("build",)
    only = sorted(flag.removeprefix(_ONLY_TESTING) for flag in arguments.flags if flag.startswith(_ONLY_TESTING))
    return [
        Check(
            kind=kind,
            runner=system.name,
            selection=tuple(filter(None, (project, *arguments.filters, *only))),
            excluded=arguments.excluded + skips,
            formatting=meaning.formatting,
            rewrites=meaning.rewrites,
        )
        for kind in kinds
    ]


def _with_compilation(stated: list[Check], arguments: Arguments) -> tuple[Check, ...]:
    kinds = {check.kind for check in stated}
    if kinds.isdisjoint(_BOTH):
        return tuple(stated)
    # Linters are commonly bound to the goals that build or verify.
    lints = "build" in kinds or "check" in arguments.operands
    possible: tuple[CheckKind, ...] = ("build", "types", "lint") if lints else ("build", "types")
    implied = (Check(kind=kind, runner=stated[0].runner, certain=False) for kind in possible if kind not in kinds)
    return (*dict.fromkeys(stated), *implied)
