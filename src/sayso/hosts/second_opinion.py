"""Where every door gets its second opinion: only from here up is it known how a host is asked."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.models import Model
    from sayso.second_opinion.asking import SecondOpinion
    from sayso.second_opinion.settings import OpinionSettings


def second_opinion_for(settings: OpinionSettings, host: str | None, *, pauses: bool = False) -> SecondOpinion | None:
    """None when it is off. `host` is the program that is guarded, or the format of the transcript."""
    if not settings.is_on:
        return None
    from sayso.second_opinion.asking import SecondOpinion

    return SecondOpinion(lambda: model_for(settings.spec, host), settings, pauses=pauses)


def can_be_asked(host: str) -> bool:
    from sayso.models.spec import HOSTS

    return host.removesuffix("-exec") in HOSTS


def model_for(spec: str, host: str | None) -> Model:
    """Raises `SaysoError` if the SPEC names no model that can be asked from here."""
    from sayso.hosts import recipe_for
    from sayso.models import load_model

    model = load_model(spec, host=host and host.removesuffix("-exec"), recipes=recipe_for)
    assert model is not None, "the SPEC `off` is dealt with before"
    return model
