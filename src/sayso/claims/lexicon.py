"""A language's words as one table from phrase to tags. The grammar knows tags alone, never words.

A language is a module in `languages` with these tables, whose phrases are lower case and separated by commas:

    WORDS    {"tag tag": "phrase, phrase"}
    VERBS    {"act": "stem, stem"}; each stem with each ending is a phrase tagged `act:<act>` and the ending's tags
    ENDINGS  {"tag tag": "ending, ending"}, where "-" is the empty ending
    GRAMMAR  the flags of `Lexicon`

`MORE_VERBS`, if present, lists further pairs of such verbs and endings.

`languages/en.py` explains each tag where it uses it.
"""

from functools import cache
from importlib import import_module

from msgspec import Struct

Tags = frozenset[str]
NO_TAGS: Tags = frozenset()


class Lexicon(Struct, frozen=True, eq=False, kw_only=True):
    phrases: dict[str, Tags]
    longest: dict[str, int]  # by first word or character: the length of the longest phrase that starts with it
    spaced: bool = True  # words are separated by spaces
    verb_last: bool = False  # objects come before the verb, and negation and mood may follow it
    free_order: bool = False  # an auxiliary or subject may stand anywhere before its verb
    regular_past: str = ""  # the ending by which an unknown word after "I" is a past verb
    tenseless: bool = False  # a `perfect` word makes the plain verb after it a past one


@cache
def lexicon(language: str) -> Lexicon:
    module = import_module(f"sayso.claims.languages.{language}")
    phrases: dict[str, Tags] = {}
    for verbs, forms in (*getattr(module, "MORE_VERBS", ()), (module.VERBS, module.ENDINGS)):
        phrases |= _conjugated(verbs, forms)
    for table in (import_module("sayso.claims.languages.shared").WORDS, module.WORDS):
        for names, listed in table.items():
            tags = frozenset(names.split()) | (frozenset(["verb"]) if "act:" in names else NO_TAGS)
            for phrase in _listed(listed):
                phrases[phrase] = phrases[phrase] | tags if phrase in phrases else tags
    spaced = module.GRAMMAR.get("spaced", True)
    longest: dict[str, int] = {}
    for phrase in [phrase for phrase in phrases if " " in phrase] if spaced else phrases:
        parts = phrase.split(" ") if spaced or phrase.isascii() else phrase
        if len(parts) > longest.get(parts[0], 1):
            longest[parts[0]] = len(parts)
    return Lexicon(phrases=phrases, longest=longest, **module.GRAMMAR)


def _conjugated(verbs: dict[str, str], forms: dict[str, str]) -> dict[str, Tags]:
    phrases: dict[str, Tags] = {}
    endings = [(form.split(), [ending.strip("-") for ending in _listed(listed)]) for form, listed in forms.items()]
    for act, listed in verbs.items():
        stems = _listed(listed)
        for form, of_form in endings:
            tags = frozenset([f"act:{act}", "verb", *form])
            phrases |= {stem + ending: tags for ending in of_form for stem in stems}
    return phrases


def _listed(phrases: str) -> list[str]:
    return " ".join(phrases.split()).split(", ")
