"""Asks an agent host, which holds the login. How to start each one is a `Recipe`, which lives with that host."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sayso.home import ASKING_FOLDER
from sayso.models.errors import ModelError, NoLogin
from sayso.models.model import Model, Question, keys_in
from sayso.models.process import Finished, run_program
from sayso.models.spec import Spec
from sayso.text.decoding import parse_json

# With no instructions a host would send its own, which are about writing code.
_PLAIN_INSTRUCTIONS = "Answer the user's message."


class Asking(NamedTuple):
    """What a recipe works with. The question's text goes to standard input."""

    question: Question
    model: str  # empty for the host's own choice
    scratch: Path  # private, and removed afterwards; the host runs in an empty folder inside it
    environment: Mapping[str, str]

    def save(self, name: str, text: str) -> str:
        """Writes a scratch file, and returns its path."""
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return str(path)


class Launch(NamedTuple):
    argv: list[str]
    variables: Mapping[str, str] = {}  # added to the environment


class Recipe(NamedTuple):
    title: str
    how_to_log_in: str
    launch: Callable[[Asking], Launch]
    read: Callable[[Finished], str]  # the answer; raises `ModelError`
    also_sent: str = ""  # what the host adds to every question, and cannot be told not to


class HostModel(Model):
    def __init__(self, spec: Spec, recipe: Recipe, environment: Mapping[str, str]) -> None:
        super().__init__(str(spec), keys_in(environment))
        self._model, self._recipe, self._environment = spec.detail, recipe, environment

    def describe(self) -> str:
        recipe = self._recipe
        model = f"the model {self._model}" if self._model else "the default model"
        extra = f" ({recipe.title} adds {recipe.also_sent})" if recipe.also_sent else ""
        return f"{model} of {recipe.title}, on your own login and against its usage{extra}"

    def _reply(self, question: Question, seconds: float) -> str:
        question = question._replace(instructions=question.instructions or _PLAIN_INSTRUCTIONS)
        try:
            with TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as scratch:
                folder = Path(scratch, ASKING_FOLDER)
                folder.mkdir()
                launch = self._recipe.launch(Asking(question, self._model, Path(scratch), self._environment))
                environment = {**self._environment, **launch.variables, "PWD": os.fspath(folder)}
                finished = run_program(launch.argv, question.text, environment, seconds, os.fspath(folder))
        except TimeoutError:
            raise
        except OSError as error:
            raise ModelError(f"cannot prepare the question for {self._recipe.title}: {error}") from None
        return self._answer(finished)

    def _answer(self, finished: Finished) -> str:
        recipe = self._recipe
        try:
            return recipe.read(finished)
        except NoLogin as error:
            raise NoLogin(f"{recipe.title} has no working login: {recipe.how_to_log_in}. It said: {error}") from None
        except ModelError as error:
            raise type(error)(f"{recipe.title}: {error}") from None


def json_lines(output: str) -> Iterator[Any]:
    """The events that a host printed, without the warnings between them."""
    for line in output.split("\n"):
        try:
            yield parse_json(line)
        except ValueError:
            continue
