"""One client for every model that sayso can ask: a host on its own login, an API, or a command.

See docs/second-opinion.md.
"""

from sayso.models.errors import BadAnswer, ModelError, NoLogin, RateLimited, TimedOut, TooLong
from sayso.models.host import Recipe
from sayso.models.loading import load_model
from sayso.models.model import Model, Question
from sayso.models.spec import Spec, parse_spec

__all__ = [
    "BadAnswer",
    "Model",
    "ModelError",
    "NoLogin",
    "Question",
    "RateLimited",
    "Recipe",
    "Spec",
    "TimedOut",
    "TooLong",
    "load_model",
    "parse_spec",
]
