"""Say a text another way. Sentences with the fewest changes come first."""

from mcts_nlg.content.graph import Content
from mcts_nlg.request.options import Request
from mcts_nlg.sentence import Sentence
from mcts_nlg.tasks.plain import Writer
from mcts_nlg.tasks.plan import Style
from mcts_nlg.tasks.refusal import refuse


def rewrite(writer: Writer, request: Request) -> list[Sentence]:
    """A change of voice shows which phrases go with a noun. If that is in doubt, the other reading comes second."""
    assert request.text is not None
    found = writer.find(request, Style())
    sentences = found.sentences()
    if not sentences:
        return _with_later_passive(writer, request, writer.planner.reader.content(request)) or refuse(writer, request)
    main = found.plan.content.events[found.plan.mains[0]]
    is_moved = request.voice is not None and request.voice not in main.had
    if (
        not is_moved
        or request.n == 1
        or request.looks_inside
        or not (content := writer.planner.reader.other_reading(request.text))
    ):
        return sentences
    others = writer.find(request._replace(content=content, n=1), Style()).sentences()
    if not others or others[0].text in [sentence.text for sentence in sentences]:
        return sentences
    others[0].score = sentences[1].score if sentences[1:] else sentences[0].score
    return [sentences[0], *others, *sentences[1:]][: request.n]


def _with_later_passive(writer: Writer, request: Request, content: Content) -> list[Sentence]:
    """Each clause that a text joins is a main one. If the first has no passive, the next that has one takes it."""
    for place, event in enumerate(content.events if request.voice == "passive" else ()):
        if event.join == "clause" and event.object is not None and not event.is_copula:
            later = content.with_event(place, event._replace(voice="passive"))
            sentences = writer.find(request._replace(content=later, voice=None), Style()).sentences()
            for sentence in sentences:
                sentence.features["voice"] = "passive"
            return sentences
    return []
