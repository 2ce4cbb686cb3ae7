"""Agent text as it is kept: masked, short, and fit for UTF-8. Tool hooks import this: standard library only."""

from itertools import islice

from sayso.text.secrets import mask, mask_by_neighbours

NAME_LIMIT = 1000  # for a path, a tool or a call's id

# Masking comes before the last cut, with this much to spare, since half a secret has no shape.
_MARGIN = 4000
_CUT = "\n[…]\n"
_MOST_ITEMS = 50
_DEEPEST = 6


def excerpt(text: str, limit: int) -> str:
    """At most about `limit` characters, from both ends: a runner prints its summary last."""
    half = limit // 2
    reach = half + _MARGIN
    if len(text) > 2 * reach:
        kept = mask(text[:reach])[:half] + _CUT + mask(text[-reach:])[-half:]
    elif len(kept := mask(text)) > limit:
        kept = kept[:half] + _CUT + kept[-half:]
    return kept.encode(errors="replace").decode()


def excerpts(value: object, limit: int, depth: int = _DEEPEST) -> object:
    """JSON data with an excerpt in place of each string."""
    if isinstance(value, str):
        return excerpt(value, limit)
    if isinstance(value, dict | list) and not depth:
        return _CUT.strip()
    if isinstance(value, list):
        value = value[:_MOST_ITEMS]
    elif isinstance(value, dict):
        value = dict(islice(value.items(), _MOST_ITEMS))
    value = mask_by_neighbours(value)
    if isinstance(value, list):
        return [excerpts(item, limit, depth - 1) for item in value]
    if isinstance(value, dict):
        return {excerpt(key, limit): excerpts(item, limit, depth - 1) for key, item in value.items()}
    return value
