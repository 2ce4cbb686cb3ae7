"""`command:`: any program that reads the question on standard input and prints the answer."""

import os
import shlex
from collections.abc import Mapping

from sayso.models.errors import error_from
from sayso.models.model import Model, Question, keys_in
from sayso.models.process import run_program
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
        finished = run_program([program, *arguments], question.whole, self._environment, seconds)
        if finished.code:
            raise error_from(f"{program} {finished.complaint}")
        return finished.output
