"""The Python interface to the generator."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gvae.errors import InputError
from gvae.io.files import PathLike
from mcts_nlg.grammar.plan import Planner, Style
from mcts_nlg.matched import Matcher
from mcts_nlg.model import Model
from mcts_nlg.request import Request, read_request
from mcts_nlg.sentence import Sentence
from mcts_nlg.settings import Choice, read_group, reward_settings, search_settings
from mcts_nlg.writer import Found, Writer

if TYPE_CHECKING:
    from gvae.space import SyntaxSpace
    from mcts_nlg.paper.writer import PaperWriter
    from mcts_nlg.steering.steerer import Steerer
    from mcts_nlg.vectors import WordVectors


class Generator:
    """Turns a triple into sentences. The GVAE is loaded by the first request that has an example."""

    def __init__(
        self,
        model: Model,
        space: "SyntaxSpace | PathLike | None" = None,
        search: Choice = "uct",
        reward: Choice = "default",
        parser: Choice | None = None,
    ) -> None:
        self.model, self._space, self._parser = model, space, parser
        self.search = read_group("search", search)
        self._reward = reward_settings(reward)
        self._is_paper = self.search.get("method") == "paper"
        self._writer = Writer(Planner(model), search_settings("uct" if self._is_paper else self.search))

    @classmethod
    def load(
        cls,
        generator: PathLike | None = None,
        checkpoint: PathLike | None = None,
        search: Choice = "uct",
        reward: Choice = "default",
        parser: Choice | None = None,
    ) -> "Generator":
        """Load the bundled generator, or a fitted one. `checkpoint` is a trained GVAE to steer with.

        `search`, `reward` and `parser` each name a file of that config group, or give its settings.
        """
        loaded = cls(Model.load(generator), checkpoint, search, reward, parser)
        if checkpoint is not None:
            loaded._steerer  # noqa: B018  A checkpoint that cannot be used is refused now, not at the first example.
        return loaded

    def generate(self, svo: str | Sequence[str | None], **options: Any) -> list[Sentence]:
        """Return up to `n` distinct sentences, best first. An impossible or malformed request raises `InputError`."""
        return self.answer(read_request(svo, options))

    def matched(
        self, svo: str | Sequence[str | None], conditions: Sequence[Mapping[str, Any]] | str, **options: Any
    ) -> list[Sentence]:
        """Return one sentence for each group of options, each followed by its twin if `swap` is true."""
        if not conditions and not options.get("swap"):
            raise InputError("A matched set needs conditions, such as [{'voice': 'active'}, {'voice': 'passive'}].")
        return self.generate(svo, conditions=conditions, **options)

    def answer(self, request: Request) -> list[Sentence]:
        if self._is_paper:
            return self._paper.write(request)
        if request.conditions or request.swap:
            return Matcher(request, self._writer, self._find, self._sentences).write()
        writer = self._writer if request.like is None else self._steerer
        sentences = writer.write(request)
        if not request.paraphrase or request.toward is not None:
            return sentences
        from mcts_nlg.paraphrase import merge, paraphrases

        answers = [sentences]
        for triple in paraphrases(request.svo, self.model, self._vectors)[1:]:
            with contextlib.suppress(InputError):  # A synonym may not fit the options.
                answers.append(writer.write(request._replace(svo=triple)))
        return merge(answers, request.n)

    def _find(self, request: Request, style: Style) -> Found:
        return (self._writer if request.like is None else self._steerer).find(request, style)

    def _sentences(self, found: Found, request: Request) -> list[Sentence]:
        return found.sentences() if request.like is None else self._steerer.measured(found, request.like)

    @functools.cached_property
    def _steerer(self) -> "Steerer":
        from gvae.space import SyntaxSpace  # Loads torch, which plain generation never needs.
        from mcts_nlg.steering.steerer import Steerer

        # The batches are too small for a GPU to help.
        space = (
            self._space if isinstance(self._space, SyntaxSpace) else SyntaxSpace.load(self._space, self._parser, "cpu")
        )
        return Steerer(self._writer, space, self._reward)

    @functools.cached_property
    def _paper(self) -> "PaperWriter":
        from mcts_nlg.paper.writer import PaperWriter

        return PaperWriter(self.model, self.search)

    @functools.cached_property
    def _vectors(self) -> "WordVectors":
        from mcts_nlg.vectors import WordVectors

        return WordVectors(self.model)
