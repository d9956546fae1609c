"""What a request's options ask of the rules, given its content."""

from gvae.errors import InputError, quote
from mcts_nlg.content.changes import find_part
from mcts_nlg.content.graph import Content
from mcts_nlg.content.tenses import date_against
from mcts_nlg.english import closed
from mcts_nlg.english.auxiliaries import ASPECTS, TENSES
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.habits import main_weight
from mcts_nlg.grammar.shapes import Wishes
from mcts_nlg.request.options import Request

_RIVAL = 0.25  # Another fact is tried as the main clause if it suits that at least this well, beside the best.
_N_RIVALS = 2


def wishes_of(request: Request, customs: Customs, asked: frozenset[str], steered: bool, is_thorough: bool) -> Wishes:
    """`asked` holds the constructions that an example has. If `is_thorough`, the rarest choices are on offer too."""
    content = customs.content
    asked = asked.union(request.use, *(event.had for event in content.events))
    mains = _mains(customs, is_thorough or steered or bool(request.use))
    mains = mains if content.form else _in_time(content, mains, request)
    is_wide = content.is_plain or is_thorough or steered or request.limits_length
    _check_modal(request, [content.events[main].modal for main in mains])
    return Wishes(
        mains,
        _forms(request, customs, steered),
        TENSES if is_wide else TENSES[:1] if customs.is_pictured else TENSES[:2],
        ASPECTS if is_wide else ASPECTS[:2] if customs.is_pictured else ASPECTS[:3],
        request.tense or "",
        request.aspect or "",
        request.voice or "",
        request.modal or "",
        None if request.negated is None else request.negator if request.negated else "",
        request.contractions,
        request.violate is not None,
        bool(request.extras),
        steered,
        steered or bool(request.use) or (content.is_plain and request.limits_length),
        asked,
        find_part(content, mains[0], "focus", request.focus)
        if request.focus
        else None
        if content.focus is None
        else ("entity", content.focus),
    )


def _mains(customs: Customs, is_thorough: bool) -> tuple[int, ...]:
    content = customs.content
    if content.main is not None or len(content.facts) == 1:
        return (content.facts[0] if content.main is None else content.main,)
    weights = {place: main_weight(customs, place) for place in content.facts}
    ranked = sorted(weights, key=lambda place: -weights[place])
    rivals = [place for place in ranked[:_N_RIVALS] if weights[place] >= _RIVAL * weights[ranked[0]]]
    return tuple(ranked if is_thorough else rivals)


def _in_time(content: Content, mains: tuple[int, ...], request: Request) -> tuple[int, ...]:
    """Keep the facts that can lead in the tense that is asked for. One with "yesterday" cannot be in the present."""
    wanted = {name: value for name in ("tense", "aspect", "modal") if (value := getattr(request, name))}
    dates = {main: date_against(content.events[main]._replace(**wanted)) for main in mains}
    if all(dates.values()):
        cause = " ".join(map(request.shown, wanted)) or "The tense of the verb"
        way_out = "Add aspect=perfect" if request.modal or content.events[mains[0]].modal else "Change one of them"
        raise InputError(f"{cause} conflicts with {quote(dates[mains[0]])}. {way_out}.")
    return tuple(main for main in mains if not dates[main])


def _forms(request: Request, customs: Customs, steered: bool) -> tuple[str, ...]:
    content = customs.content
    if form := request.form or content.form:
        return (form,)
    if any(content.asks(place) for place in content.facts) or "tag-question" in request.use:
        return ("question",)
    is_open = content.is_plain and (request.limits_length or bool(request.use))
    return ("sentence", "fragment") if customs.is_pictured or steered or is_open else ("sentence",)


def _check_modal(request: Request, own: list[str]) -> None:
    modal = request.modal or (own[0] if all(own) else "")
    if modal and (request.tense == "future" or (request.tense == "past" and modal not in closed.PAST_MODALS)):
        raise InputError(
            f"{request.shown('tense')} conflicts with {quote(modal)}, which has no {request.tense}. Drop it, or "
            "use aspect=perfect."
        )
