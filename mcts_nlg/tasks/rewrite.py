"""Say a text another way. Sentences with the fewest changes come first."""

from mcts_nlg.request.options import Request
from mcts_nlg.sentence import Sentence
from mcts_nlg.tasks.plain import Writer
from mcts_nlg.tasks.plan import Style
from mcts_nlg.tasks.refusal import refuse


def rewrite(writer: Writer, request: Request) -> list[Sentence]:
    """A change of voice shows which phrases go with a noun. If that is in doubt, the other reading comes second."""
    assert request.text is not None
    found = writer.find(request, Style())
    sentences = found.sentences() or refuse(writer, request)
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
