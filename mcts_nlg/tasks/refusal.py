"""Say why a request has no answer: the lengths that can be had, or the options that conflict."""

import contextlib
from typing import NoReturn

from gvae.errors import InputError
from mcts_nlg.request.options import MAX_LENGTH, Request
from mcts_nlg.tasks.plain import Writer
from mcts_nlg.tasks.plan import Style

_CONSTRAINTS = (
    *("tense", "aspect", "voice", "form", "negated", "modal", "subject_number", "object_number", "extras"),
    *("include", "exclude", "main", "ask", "focus", "use", "avoid", "violate"),
)
_REASONS = {
    "voice=passive": "its main verb has no noun for an object, or shares its subject with another verb",
    "voice=active": "it does not say who does it, or its subject goes on to another verb",
    "use=double-object": "it needs a verb such as give, and a recipient after 'to' or 'for'",
    "violate=agreement": "no verb would show its number",
}
_THOROUGH = Style(is_thorough=True)


def refuse(writer: Writer, request: Request) -> NoReturn:
    single, matter = request._replace(n=1, like=None, toward=None, score=None), request.subject_matter
    plan = writer.planner.plan(single, _THOROUGH)
    lengths = range(1, MAX_LENGTH + 1) if request.length else ()
    if possible := [k for k in lengths if writer.search(plan, single._replace(length=(k, k)), (k, k)).rows]:
        is_short = request.extras is None and not plan.adds and request.length and request.length[0] > possible[-1]
        hint = " Set extras=true to let it add details." if is_short else ""
        raise InputError(
            f"No sentence for {matter} has {request.shown('length')}. "
            f"With these options, length can be {_ranges(possible)}.{hint}"
        )
    defaults, culprits, single = Request(request.svo), [], single._replace(length=None)
    for option in (o for o in _CONSTRAINTS if getattr(request, o) != getattr(defaults, o)):
        relaxed = single._replace(**{option: getattr(defaults, option)})
        if _is_answered(writer, relaxed):
            culprits.append(option)
        else:
            single = relaxed
    if not culprits:
        way_out = "Give fewer facts, or set paragraph=true" if request.svo[1:] else "Shorten its parts"
        raise InputError(f"{matter} cannot be said in one sentence of up to {MAX_LENGTH} words. {way_out}.")
    reasons = (plan.reasons.get(option) or _REASONS.get(request.shown(option)) for option in culprits)
    reason = next(
        (
            f": {reason}"
            for reason in reasons
            if reason and (culprits[0] != "voice" or not culprits[1:] or plan.reasons.get("voice"))
        ),
        "",
    )
    named = " and ".join(map(request.shown, culprits))
    if len(culprits) == 1:
        raise InputError(f"{named} conflicts with {matter}{reason}. Drop or change the option.")
    raise InputError(f"{named} conflict for {matter}{reason}. Drop one of them.")


def _is_answered(writer: Writer, request: Request) -> bool:
    with contextlib.suppress(InputError):
        return bool(writer.find(request, _THOROUGH).rows)
    return False


def _ranges(numbers: list[int]) -> str:
    """Return "3-5 or 8" for [3, 4, 5, 8]."""
    starts, ends = ([k for k in numbers if k + step not in numbers] for step in (-1, 1))
    return " or ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
