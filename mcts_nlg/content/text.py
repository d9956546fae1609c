"""A parsed sentence, read into `Content`. What is not analysed is kept word for word, so nothing is ever dropped."""

import contextlib
from collections.abc import Iterator

from gvae.syntax.tree import Tree
from mcts_nlg.content import main_clauses
from mcts_nlg.content.complements import Complements
from mcts_nlg.content.graph import Content, Entity, Event, Phrase
from mcts_nlg.content.layout import Layout, Unreadable, is_verb, lay_out
from mcts_nlg.content.obstacles import has_lost_verb, obstacles_of
from mcts_nlg.content.repairs import repaired
from mcts_nlg.content.tree_nouns import entity_of
from mcts_nlg.content.tree_verbs import agreement_shown, event_of
from mcts_nlg.english import closed
from mcts_nlg.english.leaves import Nodes, leaf, node, plain, text_of, words_of
from mcts_nlg.english.pronouns import called

_IT = node("NP", leaf("PRP", "it"))


def read_tree(top: Tree, closing: str, is_deep: bool) -> Content:
    """Only if `is_deep` are relative clauses and reported clauses read as facts, and phrases as links with nouns."""
    return _TreeReader(is_deep).read(repaired(main_clauses.uncapitalised(top)), closing)


def read_predicate(phrase: Tree) -> Content:
    """Read a verb phrase with no subject of its own, such as "riding a horse", as what is said of "it"."""
    return _TreeReader(False).read_predicate(repaired(phrase))


def is_participle(phrase: Tree) -> bool:
    return next((each.label for each in phrase.leaves() if is_verb(each)), "") in ("VBG", "VBN")


def _laid_out_after_be(participle: Tree) -> Layout:
    layout = lay_out((node("VP", leaf("VBZ", "is"), participle),))
    if not layout.auxiliaries:
        raise Unreadable("its participle cannot be taken apart")
    return layout


def _untensed(event: Event) -> Event:
    return event._replace(tense="", aspect="simple" if "passive" in event.had else "")


class _TreeReader:
    def __init__(self, is_deep: bool) -> None:
        self.is_deep = is_deep
        self.entities: list[Entity] = []
        self._events: list[Event] = []
        self._facts: list[int] = []
        self._obstacles: list[tuple[str, str]] = []
        self._focus: int | None = None

    def read(self, top: Tree, closing: str) -> Content:
        said = f" {' '.join(words_of([top]))} "
        if idiom := next((idiom for idiom in closed.MODAL_IDIOMS if f" {idiom} " in said), None):
            raise Unreadable(f"{idiom!r} is no ordinary auxiliary")
        top, tag = main_clauses.without_tag(
            main_clauses.as_question(top) if "?" in closing else main_clauses.as_statement(top)
        )
        if main_clauses.ends_in_source(top):
            self._obstacles.append(("form=question", "it ends by saying who said it"))
        if words_of([top])[-1] in (",", ";", ":"):
            self._obstacles.append(("form=question", "it ends as if more were to follow"))
        (main, form), *others = (self._sentence(clause, joint) for joint, clause in main_clauses.joined_clauses(top))
        if any(other != form for _, other in others):
            raise Unreadable("it joins clauses of different kinds")
        if tag:
            self._note_tag(main, tag)
            form = "question"
        if form != "question" and "?" in closing:
            raise Unreadable("it has a question mark, but not the order of a question")
        if form == "question" and "?" not in closing and words_of([top])[0] in closed.NEGATIVE_WORDS | {"never"}:
            raise Unreadable("its verb stands before its subject")
        return self._content(main, form)._replace(closing=closing or ("?" if form == "question" else "."))

    def read_predicate(self, phrase: Tree) -> Content:
        is_untensed = is_participle(phrase)
        main = self._clause(_laid_out_after_be(phrase) if is_untensed else lay_out((phrase,)), subject=self.entity(_IT))
        self._events = [_untensed(event) if is_untensed else event for event in self._events]
        return self._content(main, "fragment" if is_untensed else "sentence")

    def _content(self, main: int, form: str) -> Content:
        facts = (main, *sorted(place for place in self._facts if place != main))
        graph = tuple(self.entities), tuple(self._events), facts
        return Content(*graph, main, form, focus=self._focus, obstacles=tuple(self._obstacles))

    def _note_tag(self, place: int, pronoun: str) -> None:
        """The tag of "The chef left, didn't she?" also says who the chef is."""
        event = self._events[place] = self._events[place].having("tag-question")
        if (subject := event.read_subject) is not None:
            entity = self.entities[subject]
            self.entities[subject] = entity._replace(noun=called(entity.noun, pronoun))

    def _sentence(self, top: Tree, joint: Nodes) -> tuple[int, str]:
        """Read a main clause. Return its event and its form."""
        layout, form, asked, had = main_clauses.main_clause(top)
        place = self._main(layout, asked)
        event = self._events[place].having(*had)._replace(join="clause" if joint else "", join_words=joint)
        self._events[place] = event._replace(tense="") if form == "imperative" else event
        self._facts.append(place)
        joined = [event, *(own for own in self._events[place + 1 :] if own.join in ("shared", "verb"))]
        if has_lost_verb(joined, self.entities):
            raise Unreadable("it has a second verb whose subject cannot be found")
        self._obstacles += obstacles_of(event, self.entities)
        return place, form

    def _main(self, layout: Layout, asked: Tree | None) -> int:
        """A cleft is read as the clause that it is made from."""
        if asked is not None and asked.label == "WHNP":
            return self._clause(layout, gap=self.entity(asked))
        if asked is not None:
            place, kind = self._clause(layout), closed.QUESTION_ADVERBS.get(words_of([asked])[0], "other")
            phrase = Phrase(text_of([asked]), kind, (asked,), is_question=True)
            self._events[place] = self._events[place].with_phrase(phrase)
            return place
        if not self.is_deep or not (cleft := main_clauses.cleft_of(layout)):
            return self._clause(layout)
        self._focus = self.entity(cleft.focus)
        place = self._clause(lay_out(cleft.clause.children), gap=self._focus)
        word = cleft.word if cleft.name == "cleft" else ""
        self._events[place] = self._events[place].having(cleft.name)._replace(relative_word=word)
        return place

    def _clause(self, layout: Layout, gap: int | None = None, subject: int | None = None) -> int:
        """Add a clause's event. `gap` is an entity that was moved out of it, and `subject` one that it shares."""
        place, event = len(self._events), event_of(layout)
        self._events.append(event)
        if layout.subject is not None:
            subject = self._subject(layout.subject, agreement_shown(event, layout.words[0]))
        elif subject is None:
            subject, gap = gap, None
        if subject is None:
            raise Unreadable("it has no subject")
        self._events[place] = Complements(self, event, gap, is_last=not layout.partners).read(subject, layout.rest)
        for joint, partner, is_shared in layout.partners:
            if is_shared:
                n_own = len(partner.auxiliaries) if partner.words[0] != "be" else 0
                partner.auxiliaries = layout.auxiliaries[: len(layout.auxiliaries) - n_own] + partner.auxiliaries
            other = self._clause(partner, subject=subject)
            own = self._events[other].having("coordination")._replace(join="verb", join_words=joint)
            self._events[other] = own._replace(join="shared", negation=event.negation) if is_shared else own
            self._facts.append(other)
        return place

    def _subject(self, phrase: Tree, agreement: str) -> int:
        """The `agreement` that the verb shows outranks what the subject's head suggests."""
        place = self.entity(phrase)
        entity = self.entities[place]
        suggested = "other" if entity.is_many else "third"
        if entity.pronoun is None and agreement not in ("", suggested):
            self.entities[place] = entity._replace(agreement=agreement)
        if phrase.tags() == ["EX"]:
            options = ("subject_number", "ask=subject", "voice=passive")
            self._obstacles += [(option, "'there' is no noun") for option in options]
        return place

    def entity(self, phrase: Tree) -> int:
        place, whole = len(self.entities), entity_of(phrase)
        self.entities.append(whole)
        children = [child for child in phrase.children if child.label != ","]
        labels = [each.label for each in (phrase, *children)]
        if self.is_deep and labels in (["NP", "NP", "SBAR"], ["NP", "NP", "VP"]):
            with self._attempt():
                self.entities[place] = entity_of(children[0])
                self._modifier(place, children[1], has_commas=len(children) < len(phrase.children))
                return place
            self.entities[place] = whole
        return place

    @contextlib.contextmanager
    def _attempt(self) -> Iterator[None]:
        """If an inner clause cannot be read, forget all that it added, and go on."""
        n_entities, n_events, n_facts = len(self.entities), len(self._events), len(self._facts)
        try:
            yield
        except Unreadable:
            del self.entities[n_entities:], self._events[n_events:], self._facts[n_facts:]

    def _modifier(self, host: int, clause: Tree, has_commas: bool) -> None:
        """Read a relative clause or a participle as a fact about its noun."""
        word = " ".join(words_of(clause.children[:1])) if clause.label == "SBAR" and clause.children[1:] else ""
        first = clause.children[0]
        if clause.label == "SBAR":
            layout = lay_out(clause.children[-1].children)
            had = ["object-relative" if layout.subject else "subject-relative", *([] if word else ["that-omission"])]
        elif first.label in ("VBG", "VBN") and plain(first.word) not in ("being", "having"):
            layout = _laid_out_after_be(clause)
            had = ["participle" if first.label == "VBG" else "reduced-relative"]
        else:
            raise Unreadable("its participle cannot be taken apart")
        is_plain = word in ("", "who", "whom", "that", "which") and not layout.partners and not layout.front
        if not is_plain or self.entities[host].style == "pronoun":
            raise Unreadable("its relative clause cannot be taken apart")
        place = self._clause(layout, gap=host)
        event = self._events[place].having(*had, *["commas"] * has_commas)._replace(relative_word=word)
        self._events[place] = _untensed(event) if clause.label == "VP" else event
        self._facts.append(place)

    def with_nested(self, event: Event, clause: Tree) -> Event | None:
        """Read "that ..." as a fact inside the event; None if it is anything else."""
        opener, body = words_of(clause.children[:-1]), clause.children[-1]
        with self._attempt():
            if opener in ([], ["that"]) and body.label == "S" and not (layout := lay_out(body.children)).partners:
                event = event._replace(nested=self._clause(layout), nesting="that")
                return event if opener else event.having("that-omission")
        return None
