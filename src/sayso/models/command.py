"""`command:`: any program that reads the question on standard input and prints the answer."""

import os
import shlex
from collections.abc import Mapping

from sayso.models.errors import ModelError, error_from
from sayso.models.model import Model, Question, keys_in
from sayso.models.process import empty_folder, run_program
from sayso.models.spec import Spec
from sayso.text.sanitise import one_line


class CommandModel(Model):
    def __init__(self, spec: Spec, environment: Mapping[str, str]) -> None:
        super().__init__(str(spec), keys_in(environment))
        self._command, self._environment = spec.detail, environment

    def describe(self) -> str:
        return f"the command `{one_line(self.without_keys(self._command), 200)}`, and to whomever that passes it"

    def _reply(self, question: Question, seconds: float) -> str:
        program, *arguments = shlex.split(self._command)
        program = os.path.expanduser(program)  # noqa: PTH111  (pathlib would drop a leading ./)
        try:
            with empty_folder() as folder:
                finished = run_program([program, *arguments], question.whole, self._environment, seconds, folder)
        except TimeoutError:
            raise
        except OSError as error:
            raise ModelError(f"cannot make a folder for {program}: {error}") from None
        if finished.code:
            raise error_from(f"{_advice_on_paths(arguments)}{program} {finished.complaint}")
        return finished.output


def _advice_on_paths(arguments: list[str]) -> str:
    """For an argument that names a file in the current folder, which the program cannot have found."""
    relative = (word for word in arguments if not word.startswith("/") and os.path.isfile(word))  # noqa: PTH113
    return next((f"the command runs in an empty folder, so {word} needs an absolute path; " for word in relative), "")
