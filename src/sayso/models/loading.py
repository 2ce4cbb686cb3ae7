"""From a SPEC to the model that it names."""

import os
from collections.abc import Callable, Mapping

from sayso.errors import SaysoError
from sayso.models.anthropic import AnthropicModel
from sayso.models.command import CommandModel
from sayso.models.host import HostModel, Recipe
from sayso.models.model import Model
from sayso.models.ollama import OllamaModel
from sayso.models.openai import OpenAIModel
from sayso.models.spec import HOSTS, Spec, parse_spec


def load_model(
    spec: str | Spec,
    *,
    host: str | None = None,
    recipes: Callable[[str], Recipe] | None = None,
    environment: Mapping[str, str] = os.environ,
) -> Model | None:
    """None for `off`. Raises `SaysoError` for a bad SPEC, address or key, and contacts nobody.

    `host` is the program that the SPEC `host` stands for, and `recipes` knows how to ask each such program.
    """
    spec = parse_spec(str(spec))
    match spec.kind:
        case "off":
            return None
        case "command":
            return CommandModel(spec, environment)
        case "openai":
            return OpenAIModel.from_environment(spec.detail, environment)
        case "anthropic":
            return AnthropicModel.from_environment(spec.detail, environment)
        case "ollama":
            return OllamaModel.from_environment(spec.detail, environment)
        case "host":
            if host not in HOSTS:
                raise SaysoError(f"`host` stands for no program here: name one of {', '.join(HOSTS)}, or an API")
            spec = Spec(host)
    if recipes is None:
        raise SaysoError(f"{spec.kind} cannot be asked from here: name an API or a command")
    return HostModel(spec, recipes(spec.kind), environment)
