"""The Python interface to the generator."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gvae.errors import InputError
from gvae.io.files import PathLike
from gvae.parsing import Parser, load_parser
from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Content
from mcts_nlg.request.options import Request, read_options, read_request
from mcts_nlg.request.settings import Choice, read_group, reward_settings, search_settings
from mcts_nlg.sentence import Sentence
from mcts_nlg.stored.model import Model
from mcts_nlg.tasks.matched import Matcher
from mcts_nlg.tasks.paragraph import write_paragraphs
from mcts_nlg.tasks.plain import Found, Writer
from mcts_nlg.tasks.plan import Style
from mcts_nlg.tasks.refusal import refuse
from mcts_nlg.tasks.rewrite import rewrite
from mcts_nlg.tasks.scored import scored

if TYPE_CHECKING:
    from gvae.space import SyntaxSpace
    from mcts_nlg.paper.writer import PaperWriter
    from mcts_nlg.stored.vectors import WordVectors
    from mcts_nlg.tasks.steered import Steerer

__all__ = ["Content", "Generator", "Sentence"]
Facts = str | Sequence[Any] | Content | None


class Generator:
    """Turns facts, or a sentence, into sentences. The parser and the GVAE load when a request first needs them."""

    def __init__(
        self,
        model: Model,
        space: "SyntaxSpace | PathLike | None" = None,
        search: Choice = "uct",
        reward: Choice = "default",
        parser: Choice | None = None,
    ) -> None:
        self.model, self._space, self._parser_choice = model, space, parser
        self.search = read_group("search", search)
        self._reward = reward_settings(reward)
        self._is_paper = self.search.get("method") == "paper"
        self._writer = Writer(model, self._parse, search_settings("uct" if self._is_paper else self.search))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """A copy leaves the caches behind."""
        return Generator, (self.model, self._space, self.search, self._reward._asdict(), self._parser_choice)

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
            loaded.steerer  # noqa: B018  A checkpoint that cannot be used is refused now, not at the first example.
        return loaded

    def generate(self, svo: Facts = None, **options: Any) -> list[Sentence]:
        """Return up to `n` distinct sentences, best first. An impossible or malformed request raises `InputError`.

        Give facts or a `Content` as `svo`, or a sentence as `text`.
        """
        if isinstance(svo, Content):
            return self.answer(read_request(svo.as_facts(), options, svo))
        return self.answer(read_request(svo, options))

    def matched(
        self, svo: Facts = None, conditions: Sequence[Mapping[str, Any]] | str = (), **options: Any
    ) -> list[Sentence]:
        """Return one sentence for each group of options, each followed by its twin if `swap` is true."""
        if not conditions and not options.get("swap"):
            raise InputError("A matched set needs conditions, such as [{'voice': 'active'}, {'voice': 'passive'}].")
        return self.generate(svo, conditions=conditions, **options)

    def read(self, text: str) -> Content:
        """Return what a sentence says. It prints as facts, and `generate` takes it in their place."""
        return self._writer.planner.reader.text(read_options({"text": text or " "})["text"], True)

    def content(self, request: Request) -> Content:
        """Return the content of a request, before its options change anything."""
        return self._writer.planner.reader.content(request)

    def answer(self, request: Request) -> list[Sentence]:
        if self._is_paper:
            return self._paper.write(request)
        if request.paragraph:
            return write_paragraphs(self._writer, request)
        if request.conditions or request.swap:
            return Matcher(request, self._writer, self._find, self._sentences).write()
        if request.toward is not None:
            from mcts_nlg.tasks.morph import morph  # Loads torch, which plain generation never needs.

            return morph(self.steerer, request)
        sentences = self._write(request)
        if not request.paraphrase:
            return sentences
        from mcts_nlg.tasks.paraphrase import merge, paraphrases

        answers = [sentences]
        for content in paraphrases(self.content(request), self._vectors)[1:]:
            with contextlib.suppress(InputError):  # A synonym may not fit the options.
                answers.append(self._write(request._replace(content=content)))
        return merge(answers, request.n)

    def _write(self, request: Request) -> list[Sentence]:
        if request.like is not None:
            return self.steerer.write(request)
        if request.score is not None:
            found = scored(self._writer, self._writer.planner.plan(request, Style()), request)
        elif request.text is not None:
            return rewrite(self._writer, request)
        else:
            found = self._writer.find(request, Style())
        return found.sentences() or refuse(self._writer, request)

    def _find(self, request: Request, style: Style) -> Found:
        return (self._writer if request.like is None else self.steerer).find(request, style)

    def _sentences(self, found: Found, request: Request) -> list[Sentence]:
        if request.like is None:
            return found.sentences()
        return self.steerer.checked(self.steerer.measured(found, self.steerer.example(request.like)), request)

    def _parse(self, text: str) -> Tree:
        [tree] = self._parser.parse([text])
        if isinstance(tree, InputError):
            raise tree
        return tree

    @functools.cached_property
    def _parser(self) -> Parser:
        choice = self._parser_choice
        return choice if isinstance(choice, Parser) else load_parser(choice)

    @functools.cached_property
    def steerer(self) -> "Steerer":
        from gvae.space import SyntaxSpace  # Loads torch, which plain generation never needs.
        from mcts_nlg.tasks.steered import Steerer

        space = self._space  # The batches are too small for a GPU to help.
        space = space if isinstance(space, SyntaxSpace) else SyntaxSpace.load(space, self._parser, "cpu")
        return Steerer(self._writer, space, self._reward)

    @functools.cached_property
    def _paper(self) -> "PaperWriter":
        from mcts_nlg.paper.writer import PaperWriter

        return PaperWriter(self.model, self.search)

    @functools.cached_property
    def _vectors(self) -> "WordVectors":
        from mcts_nlg.stored.vectors import WordVectors

        return WordVectors(self.model)
