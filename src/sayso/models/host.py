"""Asks an agent host, which holds the login. How to start each one is a `Recipe`, which lives with that host."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from sayso.errors import SaysoError
from sayso.models.errors import ModelError, NoLogin
from sayso.models.model import Model, Question, keys_in
from sayso.models.process import Finished, empty_folder, run_program
from sayso.models.spec import Spec

# With no instructions a host would send its own, which are about writing code.
_PLAIN_INSTRUCTIONS = "Answer the user's message."


class Asking(NamedTuple):
    """What a recipe works with. The question's text goes to standard input."""

    question: Question
    model: str  # empty for the host's own choice
    scratch: Path  # private, and removed afterwards; the host runs in an empty folder inside it
    environment: Mapping[str, str]

    @property
    def model_option(self) -> list[str]:
        return ["--model", self.model] if self.model else []

    def save(self, name: str, text: str) -> str:
        """Writes a scratch file, and returns its path."""
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return str(path)


class Recipe(Protocol):
    """How to ask one host. `sayso.hosts.base.Host` explains each member."""

    how_to_log_in: str
    adds_to_questions: str

    def ask_command(self, asking: Asking) -> tuple[list[str], dict[str, str]]: ...

    def read_answer(self, finished: Finished) -> str: ...


class HostModel(Model):
    def __init__(self, spec: Spec, recipe: Recipe, environment: Mapping[str, str]) -> None:
        super().__init__(str(spec), keys_in(environment))
        self._host, self._model = spec
        self._recipe, self._environment = recipe, environment

    def describe(self) -> str:
        added = self._recipe.adds_to_questions
        model = f"the model {self._model}" if self._model else "the default model"
        extra = f" (it adds {added})" if added else ""
        return f"{model} of {self._host}, on your own login and against its usage{extra}"

    def _reply(self, question: Question, seconds: float) -> str:
        question = question._replace(instructions=question.instructions or _PLAIN_INSTRUCTIONS)
        try:
            with empty_folder() as folder:
                argv, variables = self._recipe.ask_command(
                    Asking(question, self._model, folder.parent, self._environment)
                )
                finished = run_program(argv, question.text, {**self._environment, **variables}, seconds, folder)
        except (TimeoutError, ModelError):
            raise
        except (OSError, SaysoError) as error:
            raise ModelError(f"cannot prepare the question for {self._host}: {error}") from None
        return self._answer(finished)

    def _answer(self, finished: Finished) -> str:
        try:
            return self._recipe.read_answer(finished)
        except NoLogin as error:
            raise NoLogin(f"{self._host} has no working login: {self._recipe.how_to_log_in} ({error})") from None
        except ModelError as error:
            raise type(error)(f"{self._host}: {error}") from None
