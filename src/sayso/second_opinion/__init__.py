"""The second opinion: a model reads the report, and sayso checks what it cites. See docs/second-opinion.md.

    dossier (calls, lookups, excerpts) -> prompt -> the model -> citations -> opinions, joined with the rules

`asking.SecondOpinion` runs those steps, and is the only part with I/O besides `memory` and `exam`. Nothing is
imported here, so that a hook without a second opinion does not pay for one.
"""
