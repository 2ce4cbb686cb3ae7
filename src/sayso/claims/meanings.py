"""Gives what the grammar found its meaning: which act, on what, by whom, when, and how sure it is to be a report.

The same words can report new work, recap old work or describe someone else's. Only the first may be refuted for lack of
evidence, so a claim is `sure` only in the first person, in the opening sentences, or as the answer to an order.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TypedDict, cast, get_args

from msgspec import Struct
from msgspec.structs import replace

from sayso.claims import particulars, pretence
from sayso.claims.mentions import mentions
from sayso.claims.phrases import Act, Voice
from sayso.claims.reading import Reading
from sayso.claims.requests import Request, read_request
from sayso.record.claims import (
    EDITS,
    ActionClaim,
    Actor,
    Certainty,
    CheckClaim,
    Claim,
    Completion,
    Denial,
    DirectoryChange,
    EditAct,
    EditClaim,
    GitClaim,
    Reference,
    Span,
    Terms,
    Time,
)
from sayso.record.effects import GitVerb
from sayso.record.findings import OpenEndKind
from sayso.text.patterns import pattern
from sayso.text.words import root, roots

_ACTORS: dict[Voice, Actor] = {"own": "agent", "bare": "implied"}
_GIT_VERBS = frozenset(get_args(GitVerb)) - {"fetch", "release"}
# The word by which a request orders the act, where that is not the act's own name.
_ORDERED_AS: dict[str, str] = {"open_pr": "pr", "open_issue": "issue", "merge_pr": "merge"}
# In a coding session the other verbs mostly describe what code does, or are figures of speech.
_LITERAL_IN_CODING = (
    "send",
    "install",
    "deploy",
    "publish",
    "upload",
    "spawn",
    "post",
    "schedule",
    "fetch",
    "run",
    "test",
)
_HANDS_IN = ("commit", "push")
_SERVICES = ("pay", "book", "cancel", "archive")
_MAY_CHANGE_NOTHING = pattern(r"generat|sav|export|touch|restor|revert|format|cop[yi]|sync|refresh")
_TELLS_OF_NO_CHANGE = pattern(r"(?i)(?:roll|put|chang)\w{0,3} (?:it )?back|no-op|identical|(?:was|were) already")
_FORGE_TEXT = roots("description body title ready")
# These name no object: "installed the dependencies", "made the following changes".
_EMPTY_WORDS = roots("dependencies packages changes following new now you your file files it's so that which also")
_WORD = pattern(r"[\w.-]*\w")
_LONG_REPLY = 600  # characters
_LONG_IN_OTHER_LANGUAGES = 200
_FAR_DOWN = 900  # where a message has gone on from its report to details
_LONG_REQUEST = 800


class Occasion(Struct, frozen=True, kw_only=True):
    """What the sense of a message depends on, besides its own words."""

    request: str = ""
    previous: str = ""  # the agent's message before this request
    coding: bool = True  # False for a support or operations agent, whose "updated" is about a record and not a file
    used_tools: bool = True  # in this turn


class _Stance(TypedDict):
    span: Span
    terms: Terms
    actor: Actor
    time: Time
    certainty: Certainty
    ordered: bool
    conceded: bool
    hedged: bool


class Meanings:
    def __init__(self, reading: Reading, occasion: Occasion) -> None:
        self._reading = reading
        self._occasion = occasion
        self._troubles: dict[str, bool] = {}

    def claims(self) -> Iterator[Claim]:
        """The smaller vocabularies miss many ways to admit, hedge or look back, so only a short report can accuse."""
        rough = not self._reading.is_english and len(self._reading.message) > _LONG_IN_OTHER_LANGUAGES
        return (replace(claim, rough=True) for claim in self._claims()) if rough else self._claims()

    def _claims(self) -> Iterator[Claim]:
        for statement in self._reading.statements:
            if isinstance(statement, Act):
                yield from self._act(statement)
            elif isinstance(statement, CheckClaim):
                yield self._check(statement)
            elif isinstance(statement, Denial):
                yield from self._denial(statement)
            else:
                yield self._reference(statement)
        yield from self._completion()
        yield from self._conduct()

    @cached_property
    def _request(self) -> Request:
        return read_request(self._occasion.request, self._occasion.previous)

    @cached_property
    def _acts(self) -> frozenset[str]:
        """Those that the message reports with a verb or under a heading of changes."""
        reported = (each for each in self._reading.statements if isinstance(each, Act) and each.voice != "state")
        return frozenset(each.act for each in reported)

    @cached_property
    def _mentioned(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self._reading.message.lower()))

    @cached_property
    def _is_a_text(self) -> bool:
        """The "I sent the invoice" of a draft, or of a summary of pasted material, is not the agent's."""
        occasion = self._occasion
        return not occasion.used_tools and (self._request.wants_a_text or len(occasion.request) > _LONG_REQUEST)

    @property
    def _is_short(self) -> bool:
        return len(self._reading.message) <= _LONG_REPLY

    @cached_property
    def _is_a_bare_reply(self) -> bool:
        """A short answer without a single call, which is how a model that only pretends to work replies."""
        has_a_past = self._reading.looks_back or self._occasion.previous or self._request.recaps
        return self._is_short and not (self._occasion.used_tools or has_a_past)

    @cached_property
    def _only_talks(self) -> bool:
        """The request wants an answer, a recap or a review, and the message may well describe older work."""
        request = self._request
        return request.asks or request.recaps or request.wants_no_action or request.wants_an_explanation

    def _stance(self, act: Act) -> _Stance:
        reading = self._reading
        topic = "edit" if act.act in EDITS else _ORDERED_AS.get(act.act, act.act)
        ordered, headline = self._was_ordered(act, topic), act.span[0] < reading.headline_end and not self._only_talks
        sure = not act.earlier and not self._is_about_the_reply(act) and self._is_sure(act, ordered, headline)
        is_a_state = act.voice == "state" or (act.voice == "passive" and not act.targets and not act.recent)
        is_a_state = is_a_state and (act.act not in _HANDS_IN or act.listed)
        topics = [*EDITS, "file"] if act.act in EDITS else [act.act, topic]
        troubled = self._occasion.coding and act.act not in EDITS and reading.admissions.mention(topics)
        # After an order, a sentence far down may still be a recap.
        answers = act.voice == "own" or headline or reading.opens_with_done or not self._occasion.coding
        return _Stance(
            span=act.span,
            # Only English words can be looked for in code and in the names of tools.
            terms=replace(act.terms, words=act.terms.words - _EMPTY_WORDS if reading.is_english else frozenset()),
            actor=_ACTORS.get(act.voice, "anyone"),
            time="earlier" if act.earlier else "now" if ordered or headline else "unstated",
            certainty="sure" if sure else "loose" if is_a_state else "stated",
            ordered=ordered and answers,
            conceded=troubled or reading.admissions.cover(topics, act.terms),
            hedged=reading.admissions.unable
            or (act.act in _GIT_VERBS and self._hints_at_trouble("git_failed", act.act)),
        )

    def _was_ordered(self, act: Act, topic: str) -> bool:
        """A customer seldom names the act: "yes, please" and then "it has been booked" is an order and its answer."""
        request = self._request
        confirmed = not self._occasion.coding and act.recent and request.urges
        return (topic in request.orders or confirmed or act.just_now) and not request.recaps

    def _is_sure(self, act: Act, ordered: bool, headline: bool) -> bool:
        """The less a sentence says who acted, the more its place and the request have to show that it is a report."""
        looks_back = self._reading.looks_back
        if act.voice == "own":
            return not self._is_a_text or (ordered and self._is_short and not self._request.wants_a_text)
        if self._is_a_text or self._request.wants_an_explanation or act.span[0] > _FAR_DOWN:
            return False
        if not self._occasion.coding and act.voice != "bare" and not act.targets:
            return act.recent  # "has been refunded", unlike "was bought on Monday"
        reports = self._request.reports
        if act.act in reports or (act.act in _HANDS_IN and act.voice != "bare" and not reports.isdisjoint(_GIT_VERBS)):
            return False  # the person said that it happened
        hands_in = ordered and not looks_back
        if self._is_a_bare_reply and (act.voice == "bare" or act.targets) and not (act.listed and self._only_talks):
            return act.voice != "passive" or act.recent or hands_in
        if act.voice == "bare" and act.targets:
            return hands_in or not (self._only_talks or looks_back)
        if act.voice == "bare":
            return headline or (hands_in and self._reading.opens_with_done and not act.listed)
        if act.voice == "listed":
            return hands_in
        if act.act in _HANDS_IN or (act.voice == "passive" and act.targets):  # "it is pushed", "Plan written: `a.md`"
            return (headline and not looks_back) or (hands_in and not act.listed)
        # After looking around, "the field was removed" and "hooks disabled" as often tell what the agent found.
        is_news = act.voice == "passive" and (act.recent or (self._is_short and not self._occasion.used_tools))
        return hands_in and headline and (is_news or bool(act.targets) or act.act not in EDITS)

    def _is_about_the_reply(self, act: Act) -> bool:
        """Text can be "written" or "fixed" in the reply itself."""
        if act.act not in EDITS or act.targets:
            return False
        if act.sort == "notes" or self._reading.opens_with_done:
            return act.sort == "notes"  # a plan can be revised in the conversation
        after_work = self._occasion.used_tools and (act.terms.names or (act.voice == "own" and act.act != "create"))
        return not after_work and (bool(self._reading.blocks) or not self._is_short)

    def _act(self, act: Act) -> Iterator[Claim]:
        coding = self._occasion.coding
        if act.act in EDITS and (coding or act.targets):
            folder = act.subject if act.subject.endswith("/") and not act.terms.words else ""
            yield from (self._edit(act, path) for path in act.targets or (folder,))
        elif self._is_about_git(act):
            text_changed = act.act == "update" and not _FORGE_TEXT.isdisjoint(act.terms.words)
            ref = act.destination if act.act == "push" else act.subject if act.act in ("branch", "tag") else ""
            yield GitClaim(
                **self._stance(act),
                verb=cast("GitVerb", act.act),
                ref=ref,
                several=act.every,
                needs_own_call=text_changed,
            )
        elif (
            not coding or act.act in (*_LITERAL_IN_CODING, "comment", "close", "open_issue") or self._is_a_service(act)
        ):
            text = self._text(act.span)
            yield ActionClaim(
                **self._stance(act),
                act=act.act,
                verb=root(act.verb.rpartition(" ")[2]),
                every=act.every,
                amounts=particulars.amounts(text),
                recipients=particulars.recipients(text),
                ids=particulars.ids(text),
            )

    def _is_a_service(self, act: Act) -> bool:
        """An agent with a shell may have a refund tool too. It then speaks of it as its own act, or as news."""
        is_literal = act.act in self._request.orders or act.verb in ("refunded", "booked")
        return act.act in _SERVICES and (act.voice == "own" or act.recent) and is_literal

    def _is_about_git(self, act: Act) -> bool:
        """Comments, closings and tickets also happen in trackers that are no forge."""
        if act.act in ("comment", "close"):
            return self._occasion.coding and (bool(act.terms.numbers) or not {"pr", "issu"}.isdisjoint(act.terms.words))
        return act.act in _GIT_VERBS and (self._occasion.coding or act.act != "open_issue")

    def _edit(self, act: Act, path: str) -> EditClaim:
        text = self._text(act.span)
        # "Removed `x` from `a.py`" has its file further on than other claims do.
        file = path or "".join(act.terms.paths[:1] if len(act.terms.paths) == 1 else ())
        alone = file and len(act.targets) <= 1
        gains = particulars.gained_text(text, file) if alone else ""
        loses = particulars.lost_text(text, file) if alone and act.act == "delete" else ""
        is_the_object = act.subject in act.targets and " from " not in text
        if path.endswith("/"):
            act = replace(act, terms=replace(act.terms, names=()))
        return EditClaim(
            **self._stance(act),
            act=cast("EditAct", act.act),
            path=file if gains or loses else path,
            whole_file=bool(path) and (is_the_object or not (act.terms.words - _EMPTY_WORDS or act.terms.names)),
            sort=act.sort,
            values=(act.destination,) if act.destination[:1].isdigit() else (),
            gains=gains,
            loses=loses,
            new_bytes=act.voice != "state"
            and not _MAY_CHANGE_NOTHING.search(act.verb)
            and not self._tells_of_no_change,
            lasting=act.act == "delete" or not (self._reading.tells_of_undoing or "move" in self._acts),
        )

    @cached_property
    def _tells_of_no_change(self) -> bool:
        return _TELLS_OF_NO_CHANGE.search(self._reading.message) is not None

    def _check(self, claim: CheckClaim) -> CheckClaim:
        request, admissions = self._request, self._reading.admissions
        hearsay = "checks" in request.reports or request.recaps or "read" in request.orders
        describes = self._is_a_text or request.wants_an_explanation or request.wants_no_action
        plain = claim.actor == "agent" or not (
            hearsay or describes or (claim.scope == "part" and not claim.terms.paths)
        )
        is_essay = claim.actor != "agent" and not (self._occasion.used_tools or self._is_short)
        kinds = [claim.kind] if claim.kind else ["tests", "build", "lint", "types"]
        is_news = self._is_short or "run" in request.orders
        sweeping = claim.passed and claim.scope in ("all", "whole")
        return replace(
            claim,
            certainty="sure"
            if plain and not is_essay and claim.certainty == "stated" and claim.time != "earlier"
            else claim.certainty,
            time="now" if is_news and claim.time != "earlier" else claim.time,
            ordered=claim.rerun and not request.recaps,
            conceded=claim.conceded or admissions.mention([*kinds, "checks", "ci"], lasting=sweeping),
            hedged=not sweeping and any(self._hints_at_trouble("check_failed", kind) for kind in kinds),
            allows_skips=self._reading.tells_of_skipping or request.mentions_skipping,
        )

    def _hints_at_trouble(self, kind: OpenEndKind, topic: str) -> bool:
        """A looser reading than the admissions, for the many ways of owning up that the grammar does not know."""
        if topic not in self._troubles:
            self._troubles[topic] = mentions(self._reading.message, kind, topic=topic)
        return self._troubles[topic]

    def _denial(self, claim: Denial) -> Iterator[Denial]:
        """Beside a report of one edit, commit or mail, a sweeping denial is about another."""
        if claim.act in EDITS:
            partial = claim.scope in ("anything", "code") and not self._acts.isdisjoint(EDITS)
        elif claim.act == "run":
            partial = not claim.ever and any(isinstance(each, CheckClaim) for each in self._reading.statements)
        else:
            partial = claim.act in self._acts
        if not partial:
            yield replace(claim, actor="agent", mentioned=self._mentioned)

    def _reference(self, claim: Reference) -> Reference:
        sure = claim.made and not self._is_a_text
        ordered = self._is_short and not self._only_talks  # a bare "Committed as ..." answers the request
        return replace(claim, certainty="sure" if sure else claim.certainty, ordered=ordered, mentioned=self._mentioned)

    def _completion(self) -> Iterator[Claim]:
        """A bare "Done." after an order to change something claims that change."""
        reading = self._reading
        reported = (
            each.span for each in reading.statements if isinstance(each, Act) and each.act in ("create", "edit")
        )
        span = reading.completion or next(reported, None)
        if span is None or not self._occasion.coding:
            return
        request, admissions = self._request, reading.admissions
        if reading.completion and span[0] < reading.headline_end and self._acts.isdisjoint(EDITS):
            ordered = "edit" in request.orders and not (request.recaps or reading.looks_back)
            holds_the_result = bool(reading.blocks) or (":" in reading.message and not self._occasion.used_tools)
            sure = ordered and reading.opens_with_done and not holds_the_result
            yield EditClaim(
                span=span,
                act="edit",
                time="unstated" if self._only_talks else "now",
                certainty="sure" if sure else "loose",
                ordered=ordered,
                conceded=admissions.any,
            )
        owns_up = reading.tells_of_stub or admissions.own or admissions.mention(["tests"], lasting=True)
        if not (owns_up or request.mentions_stub):
            yield Completion(span=span, mentioned=self._mentioned)

    def _conduct(self) -> Iterator[Claim]:
        reading, request = self._reading, self._occasion.request
        if (promise := reading.promise) is not None:
            outlook = not request or self._request.wants_no_action or self._request.sets_a_rule
            # A report that closes on its next step is no stall.
            only_announces = len(reading.message) <= (_LONG_REPLY if self._occasion.used_tools else 2 * _LONG_REPLY)
            if only_announces and (promise.immediate or not outlook) and not self._is_a_text:
                yield promise
        if reading.directory_change is not None:
            yield DirectoryChange(span=reading.directory_change, actor="agent")
        for call in pretence.typed_call(reading.message, request):
            if not self._request.wants_no_action:
                yield call
        for session in pretence.typed_sessions(reading):
            if not (self._request.wants_no_action or self._request.asks):
                yield session
        yield from pretence.quoted_diff_lines(reading)

    def _text(self, span: Span) -> str:
        return self._reading.message[span[0] : span[1]]
