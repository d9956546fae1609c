"""A parsed sentence, read into `Content`. What is not analysed is kept word for word, so nothing is ever dropped."""

from gvae.syntax.tree import Tree
from mcts_nlg.content import attachment, names, tree_phrases
from mcts_nlg.content.graph import Content, Entity, Event, Phrase
from mcts_nlg.content.layout import Layout, Unreadable, is_verb, lay_out
from mcts_nlg.content.objects import names_a_role, recipient_link
from mcts_nlg.content.predicates import marked
from mcts_nlg.content.repairs import repaired
from mcts_nlg.content.tree_nouns import entity_of
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.auxiliaries import BE
from mcts_nlg.english.leaves import Nodes, leaf, node, plain, text_of, words_of
from mcts_nlg.english.lexicon import Verb
from mcts_nlg.english.pronouns import called

_INTRANSITIVE = 0.6  # A verb that so often has no object takes the noun of its first phrase for one: "looked at it".
_LEAST_RAISED = 3  # uses of "was asked to" in prose, for the subject of an infinitive to be the verb's object
_SELDOM_FIRST = 0.1  # An adverb that opens more of its sentences than this is about the whole sentence.
_YOU = node("NP", leaf("PRP", "you"))


def read_tree(top: Tree, closing: str, is_deep: bool) -> Content:
    """Only if `is_deep` are relative clauses and reported clauses read as facts, and phrases as links with nouns."""
    return _TreeReader(is_deep).read(repaired(_uncapitalised(top)), closing)


def _uncapitalised(tree: Tree) -> Tree:
    """Take from the first word a capital that it has only for standing first."""
    leaves = tree.leaves()
    place = next(place for place, each in enumerate(leaves) if any(map(str.isalnum, each.word or "")))
    first, following = leaves[place], [*leaves, leaves[place]][place + 1]
    word = first.word or ""
    lower = word.lower()
    is_name = first.label.startswith("NNP") and (
        usage.is_mostly_name(lower)
        or not usage.classes(lower)
        or following.label.startswith("NNP")
        or lexicon.has("name", lower)
        or lexicon.has("thing", lower)
    )
    is_name = is_name or (lower not in closed.FUNCTION_WORDS and usage.is_mostly_name(lower.split("-")[0]))
    if place or word == "I" or word[1:] != lower[1:] or is_name:
        return tree

    def replaced(own: Tree) -> Tree:
        if own.is_leaf:
            return Tree(own.label.replace("NNP", "NN"), (), lower)
        return own._replace(children=(replaced(own.children[0]), *own.children[1:]))

    return replaced(tree)


class _TreeReader:
    def __init__(self, is_deep: bool) -> None:
        self._is_deep = is_deep
        self._entities: list[Entity] = []
        self._events: list[Event] = []
        self._facts: list[int] = []
        self._obstacles: list[tuple[str, str]] = []
        self._focus: int | None = None

    def read(self, top: Tree, closing: str) -> Content:
        top, tag = _without_tag(_as_question(top) if "?" in closing else top)
        clauses = _joined_clauses(top)
        places, forms = zip(*(self._sentence(clause, joint) for joint, clause in clauses), strict=True)
        if len(set(forms)) > 1:
            raise Unreadable("it joins clauses of different kinds")
        if tag:
            self._note_tag(places[0], tag)
        facts = (places[0], *(place for place in sorted(self._facts) if place != places[0]))
        form = "question" if tag else forms[0]
        if form != "question" and "?" in closing:
            raise Unreadable("it has a question mark, but not the order of a question")
        return Content(
            tuple(self._entities),
            tuple(self._events),
            facts,
            places[0],
            form,
            closing or ".?"[form == "question"],
            self._focus,
            tuple(self._obstacles),
        )

    def _note_tag(self, place: int, pronoun: str) -> None:
        """The tag of "The chef left, didn't she?" also says who the chef is."""
        event = self._events[place] = self._events[place]._replace(had=self._events[place].had | {"tag-question"})
        subject = event.object if "passive" in event.had else event.agent
        if subject is not None:
            entity = self._entities[subject]
            self._entities[subject] = entity._replace(noun=called(entity.noun, pronoun))

    def _sentence(self, top: Tree, joint: Nodes) -> tuple[int, str]:
        """Read a main clause. Return its event and its form."""
        layout, gap, form = self._main_layout(top)
        if (place := self._emphatic(layout)) is None:
            place = self._clause(layout, gap)
        self._events[place] = self._events[place]._replace(join="clause" if joint else "", join_words=joint)
        self._facts.append(place)
        event = self._events[place]
        if form == "imperative":
            self._events[place] = event._replace(tense="")
        if any(
            each.label in ("VBZ", "VBD", "VBP", "MD")
            or (each.label == "VP" and each.tags()[0] in ("VBZ", "VBD", "VBP", "MD"))
            for phrase in event.phrases
            for each in phrase.nodes
        ):
            raise Unreadable("it has a second verb whose subject cannot be found")
        if any(_is_reported(phrase) for phrase in event.phrases):
            self._obstacles.append(("form", "it reports a sentence, whose own verb would stay as it is"))
        if any(
            phrase.place == "before" and (phrase.commas[0] or phrase.nodes[0].label in ("DT", "NP"))
            for phrase in event.phrases
        ):
            self._obstacles.append(
                (
                    f"voice={'active' if 'passive' in event.had else 'passive'}",
                    "words after its subject belong to that subject",
                )
            )
        return place, form

    def _main_layout(self, top: Tree) -> tuple[Layout, int | Phrase | None, str]:
        if top.label == "SBARQ":
            place = next((place for place, child in enumerate(top.children) if child.label.startswith("WH")), None)
            if place is None or place + 2 != len(top.children) or top.children[-1].is_leaf:
                raise Unreadable("its question cannot be taken apart")
            asked, body = top.children[place], top.children[-1].children
            layout = lay_out(body, is_inverted=is_verb(body[0]) and not any(c.label == "VP" for c in body[1:2]))
            layout.front = [*top.children[:place], *layout.front]
            kind = closed.QUESTION_ADVERBS.get(words_of([asked])[0], "other")
            return (
                layout,
                self._entity(asked)
                if asked.label == "WHNP"
                else Phrase(text_of([asked]), kind, (asked,), is_question=True),
                "question",
            )
        if (
            top.label == "SINV"
            and [child.label for child in top.children][:2] == ["PP", "VP"]
            and self._is_located(top)
        ):
            where, verbs, *subject = top.children
            return (
                lay_out(
                    (*(subject or verbs.children[-1:]), node("VP", *verbs.children[: None if subject else -1], where))
                ),
                None,
                "sentence",
            )
        if (
            top.label == "S"
            and top.children[-1].label == "S"
            and not any(child.label == "VP" for child in top.children)
        ):
            return self._main_layout(Tree("S", top.children[:-1] + top.children[-1].children))
        if top.label not in ("S", "SQ"):
            raise Unreadable(
                "it is not a whole sentence" if top.label != "SINV" else "its verb stands before its subject"
            )
        layout = lay_out(
            top.children, is_inverted=top.label == "SQ" and not any(c.label == "VP" for c in top.children[:1])
        )
        if layout.subject is not None:
            return layout, None, "question" if top.label == "SQ" else "sentence"
        if layout.words[0] != lexicon.read_verb(layout.words[0])[0].base or layout.words[0] in (
            closed.MODALS | closed.BE_FORMS
        ) - {"be"}:
            raise Unreadable("it has no subject")
        layout.subject = _YOU
        return layout, None, "imperative"

    def _is_located(self, top: Tree) -> bool:
        is_whole = [child.label for child in top.children[2:] or top.children[1].children[-1:]] == ["NP"]
        self._had = {"locative-inversion"}
        return is_whole and tree_phrases.kind_of(top.children[0]) == "place"

    _had: set[str] = set()

    def _emphatic(self, layout: Layout) -> int | None:
        """Read a cleft or a pseudo-cleft as the clause that it is made from."""
        if not self._is_deep or layout.subject is None or layout.words[-1] not in closed.BE_FORMS or layout.words[1:]:
            return None
        if layout.front or layout.before or layout.adverbs or layout.negation or layout.partners:
            return None
        rest = (
            list(layout.rest[0].children)
            if len(layout.rest) == 1 and words_of([layout.subject]) == ["it"]
            else layout.rest
        )
        if words_of([layout.subject]) == ["it"] and [each.label for each in rest] == ["NP", "SBAR"]:
            focus, clause, name = rest[0], rest[1], "cleft"
        elif (
            layout.subject.label == "SBAR"
            and words_of([layout.subject])[0] == "what"
            and [each.label for each in rest] == ["NP"]
        ):
            focus, clause, name = rest[0], layout.subject, "pseudo-cleft"
        else:
            return None
        if len(clause.children) != 2 or words_of(clause.children[:1]) not in (
            ["who"],
            ["that"],
            ["which"],
            ["what"],
            ["whom"],
        ):
            return None
        self._focus = self._entity(focus)
        place = self._clause(lay_out(clause.children[1].children), self._focus)
        word = plain(clause.leaves()[0].word) if name == "cleft" else ""
        self._events[place] = self._events[place]._replace(had=self._events[place].had | {name}, relative_word=word)
        return place

    def _clause(self, layout: Layout, gap: int | Phrase | None = None, subject: int | None = None) -> int:
        """Add a clause's event. `gap` is the part that was moved out of it, and `subject` one that it shares."""
        place = len(self._events)
        self._events.append(Event())
        event = self._verb(layout)
        if layout.subject is not None:
            subject = self._subject(layout.subject, layout.words[0], event)
        elif subject is None and isinstance(gap, int):
            subject, gap = gap, None
        if subject is None:
            raise Unreadable("it has no subject")
        phrases = [tree_phrases.phrase_of(*group, "front") for group in tree_phrases.grouped(layout.front, True)]
        phrases += [tree_phrases.phrase_of(*group, "before") for group in tree_phrases.grouped(layout.before, True)]
        event = _with_adverbs(event._replace(phrases=tuple(phrases), had=event.had | self._had), layout)
        self._had = set()
        self._events[place] = self._with_rest(event, subject, layout.rest, gap, bool(layout.partners))
        for joint, partner, is_shared in layout.partners:
            partner.auxiliaries = (
                layout.auxiliaries[: len(layout.auxiliaries) - len(partner.auxiliaries) * (partner.words[0] != "be")]
                + partner.auxiliaries
                if is_shared
                else partner.auxiliaries
            )
            other = self._clause(partner, subject=subject)
            negation = event.negation if is_shared else self._events[other].negation
            self._events[other] = self._events[other]._replace(
                join="shared" if is_shared else "verb",
                join_words=joint,
                negation=negation,
                had=self._events[other].had | {"coordination"},
            )
            self._facts.append(other)
        return place

    def _verb(self, layout: Layout) -> Event:
        *auxiliaries, word = layout.words
        if layout.verbs[0].label == "MD" or (
            word in closed.DO_FORMS | closed.HAVE_FORMS and not layout.rest and not auxiliaries
        ):
            raise Unreadable("its verb is left out")
        if layout.auxiliaries and layout.auxiliaries[0].label == "MD" and auxiliaries[0] not in closed.MODALS:
            raise Unreadable(f"{auxiliaries[0]!r} is no ordinary auxiliary")
        is_passive = bool(auxiliaries) and auxiliaries[-1] in closed.BE_FORMS and not word.endswith("ing")
        verbs = tuple(
            _read_verb(each, auxiliaries, word if not place else "") for place, each in enumerate(layout.verbs[::2])
        )
        event = Event(verbs, plain(layout.verbs[1].word) if layout.verbs[1:] else "and")
        event = marked(event, auxiliaries, word, "" if auxiliaries else word)
        if not auxiliaries and layout.verbs[0].label in ("VBG", "VBN") and word != verbs[0].past:
            raise Unreadable("its verb has no tense")
        if not auxiliaries and word == verbs[0].base == verbs[0].past and layout.verbs[0].label in ("VB", "VBP"):
            event = event._replace(tense="present")
        negation = (
            {"n't": "not"}.get(plain(layout.negation.word), plain(layout.negation.word)) if layout.negation else ""
        )
        is_emphatic = (
            auxiliaries[:1]
            and auxiliaries[0] in closed.DO_FORMS
            and not negation
            and layout.subject is not None
            and not layout.is_inverted
        )
        had = {"passive" if is_passive else "active", *(["emphatic"] if is_emphatic else [])}
        return event._replace(
            negation=negation,
            contraction=layout.contraction,
            had=frozenset(had),
            is_read=True,
            aspect=event.aspect or "simple",
        )

    def _subject(self, phrase: Tree, first_verb: str, event: Event) -> int:
        """The verb's own form outranks what the subject's head suggests."""
        place = self._entity(phrase)
        entity = self._entities[place]
        is_present = event.tense == "present" and not event.modal
        is_third = first_verb == "was" or (
            is_present and (first_verb in ("is", "has", "does") or first_verb == event.verb.third)
        )
        is_other = first_verb == "were" or (is_present and not is_third)
        if (
            entity.pronoun is None
            and (is_third or is_other)
            and is_other != (entity.agreement == "other" or entity.is_plural)
        ):
            if is_other and first_verb == event.verb.past and not event.is_copula:
                return place
            self._entities[place] = entity._replace(agreement="third" if is_third else "other")
        if phrase.tags() == ["EX"]:
            self._obstacles += [
                (option, "'there' is no noun") for option in ("subject_number", "ask=subject", "voice=passive")
            ]
        return place

    def _entity(self, phrase: Tree) -> int:
        place = len(self._entities)
        self._entities.append(entity_of(phrase))
        children = [child for child in phrase.children if child.label != ","]
        if (
            self._is_deep
            and phrase.label == "NP"
            and len(children) == 2
            and children[0].label == "NP"
            and children[1].label in ("SBAR", "VP")
        ):
            state = len(self._entities), len(self._events), len(self._facts)
            try:
                self._entities[place] = entity_of(children[0])
                self._modifier(place, children[1], len(children) < len(phrase.children))
            except Unreadable:
                del self._entities[state[0] :], self._events[state[1] :], self._facts[state[2] :]
                self._entities[place] = entity_of(phrase)
        return place

    def _modifier(self, host: int, clause: Tree, has_commas: bool) -> None:
        """Read a relative clause or a participle as a fact about its noun."""
        word = plain(clause.leaves()[0].word) if clause.label == "SBAR" and clause.children[1:] else ""
        if (
            self._entities[host].style == "pronoun"
            or word not in ("", "who", "whom", "that", "which")
            or len(clause.children[0].leaves()) > 1
            and word
        ):
            raise Unreadable("its relative clause cannot be taken apart")
        if clause.label == "VP":
            if clause.children[0].label not in ("VBG", "VBN") or plain(clause.children[0].word) in ("being", "having"):
                raise Unreadable("its participle cannot be taken apart")
            layout = lay_out((node("VP", leaf("VBZ", "is"), clause),))
            had = {"participle" if clause.children[0].label == "VBG" else "reduced-relative"}
        else:
            layout = lay_out(clause.children[-1].children)
            had = {"object-relative" if layout.subject else "subject-relative", *([] if word else ["that-omission"])}
        if layout.partners or layout.front:
            raise Unreadable("its relative clause cannot be taken apart")
        place = self._clause(layout, host)
        event = self._events[place]._replace(
            had=self._events[place].had | had | ({"commas"} if has_commas else set()), relative_word=word
        )
        self._events[place] = (
            event._replace(tense="", aspect="simple" if "passive" in event.had else "")
            if clause.label == "VP"
            else event
        )
        self._facts.append(place)

    def _with_rest(
        self, event: Event, subject: int, nodes: list[Tree], gap: int | Phrase | None, is_joined: bool
    ) -> Event:
        """Read what follows the verb."""
        is_passive, nodes = "passive" in event.had, _raised(list(nodes), event)
        if nodes and nodes[0].label == "PRT":
            event = event._replace(particle=text_of([nodes.pop(0)]))
        objects: list[int] = []
        while (
            nodes
            and nodes[0].label == "NP"
            and len(objects) + is_passive < 2
            and not (
                tree_phrases.is_time(nodes[0])
                and (
                    objects
                    or is_passive
                    or nodes[1:2]
                    and nodes[1].label == "NP"
                    or frames.intransitive_share(event.verb.base) > 1 / 3
                )
            )
        ):
            if (objects or is_passive) and not recipient_link(
                event._replace(object=0),
                self._entities[objects[0] if objects else subject],
                is_certain=frames.share(event.verb.base, "two_objects") > 0,
            ):
                break
            if (objects or is_passive) and names_a_role(entity_of(nodes[0])):
                break
            nodes[:1] = [nodes[0]] if event.is_copula else attachment.lifted(nodes[0], event.verb.base)
            objects.append(self._entity(nodes.pop(0)))
        if objects and nodes and nodes[0].label == "PRT" and not event.particle and not objects[1:]:
            event = event._replace(particle=text_of([nodes.pop(0)]), had=event.had | {"particle-shift"})
        stranded = next((each for each in nodes if each.label == "PP" and len(each.children) == 1), None)
        objects = [subject, *objects] if is_passive else objects
        if isinstance(gap, int) and stranded is None:
            can_take_two = len(objects) == 1 and recipient_link(event._replace(object=0), self._entities[objects[0]])
            if (
                objects
                and not can_take_two
                or any(each.label in ("S", "SBAR") and tree_phrases.kind_of(each) == "complement" for each in nodes)
                and not objects
                and frames.share(event.verb.base, "object_to")
                < frames.share(event.verb.base, "to") + frames.share(event.verb.base, "that")
            ):
                raise Unreadable("the place of its moved part cannot be found")
            objects, gap = [*objects, gap], None
        event = event._replace(agent=None if is_passive else subject, object=objects[-1] if objects else None)
        phrases = list(event.phrases)
        if objects[1:]:
            word = recipient_link(event, self._entities[objects[0]], is_certain=True)
            phrases.append(
                Phrase(self._entities[objects[0]].text, "recipient", link=(word or "to",), entity=objects[0])
            )
            event = event._replace(had=event.had | {"double-object"})
        n_before_agent = len(phrases)
        nodes = (
            [piece for own in nodes for piece in attachment.lifted_from_agent(own, event.verb.base)]
            if is_passive
            else nodes
        )
        for before, group, after in tree_phrases.grouped(nodes, False):
            own, is_first = group[0], not before and not any(each.place == "end" for each in phrases)
            link, noun = _link_and_noun(own) if not (before or after or group[1:]) else ((), None)
            if own is stranded and isinstance(gap, int):
                link, entity, gap = tuple(words_of([own])), gap, None
            elif own is stranded and is_passive and is_first:
                event = event._replace(link=tuple(words_of([own])))
                continue
            elif noun is not None and is_passive and link == ("by",) and event.agent is None and _is_agent(noun):
                event, n_before_agent = event._replace(agent=self._entity(noun)), len(phrases)
                continue
            elif (
                noun is not None
                and is_first
                and event.object is None
                and not event.is_copula
                and frames.intransitive_share(event.verb.base) > _INTRANSITIVE
                and tree_phrases.kind_of(own) not in ("time", "reason")
                and frames.link_counts(event.verb.base, link[0]).passive
                and not self._is_deep
            ):
                event = event._replace(link=link, object=self._entity(noun))
                continue
            elif noun is not None and (
                self._is_deep or link in (("to",), ("for",)) and is_first and event.object is not None
            ):
                entity = self._entity(noun)
            elif (
                self._is_deep
                and own.label == "SBAR"
                and not before
                and group[0] is nodes[-1]
                and not is_joined
                and (nested := self._nested(own, event))
            ):
                event = nested
                continue
            else:
                phrases.append(tree_phrases.phrase_of(before, group, after, "end"))
                n_before_agent += (
                    is_first
                    and not is_passive
                    and own.label in ("ADJP", "NP")
                    and phrases[-1].kind == "complement"
                    and len(own.leaves()) <= 2
                )
                continue
            if link == ("by",) and is_passive and event.agent is None and own is stranded:
                event, n_before_agent = event._replace(agent=entity), len(phrases)
                continue
            phrase = tree_phrases.phrase_of((), group, (), "end")._replace(nodes=(), link=link, entity=entity)
            is_recipient = is_first and (recipient_link(event, self._entities[entity]),) == link
            n_before_agent += is_recipient and not is_passive
            phrases.append(phrase._replace(kind="recipient", other_places=()) if is_recipient else phrase)
        if isinstance(gap, int):
            raise Unreadable("the place of its moved part cannot be found")
        phrases = [_anchored(each, event, phrases) for each in phrases] + ([gap] if gap else [])
        return event._replace(phrases=tuple(phrases), n_before_agent=n_before_agent)

    def _nested(self, clause: Tree, event: Event) -> Event | None:
        """Read "that ..." as a fact inside the event; None if it is anything else."""
        opener = words_of(clause.children[:-1])
        if (
            opener not in ([], ["that"])
            or clause.children[-1].label != "S"
            or event.is_copula
            or "passive" in event.had
        ):
            return None
        state = len(self._entities), len(self._events), len(self._facts)
        try:
            layout = lay_out(clause.children[-1].children)
            if layout.partners:
                return None
            return event._replace(
                nested=self._clause(layout), nesting="that", had=event.had | (set() if opener else {"that-omission"})
            )
        except Unreadable:
            del self._entities[state[0] :], self._events[state[1] :], self._facts[state[2] :]
            return None


def _anchored(phrase: Phrase, event: Event, phrases: list[Phrase]) -> Phrase:
    """The first phrase after a verb with no object may be all that completes it, so it stays in its place."""
    first = next((each for each in phrases if each.place == "end"), None)
    is_selected = phrase.kind != "time" and (
        event.object is None
        or event.is_copula
        or frames.link_counts(event.verb.base, phrase.text.split()[0]).after_object
        > frames.frame_counts(event.verb.base).total / 20
    )
    return (
        phrase._replace(other_places=())
        if phrase is first and (is_selected or event.is_copula and event.object is None)
        else phrase
    )


def _read_verb(word: Tree, auxiliaries: list[str], spelt: str) -> Verb:
    """Return a verb that keeps this spelling of its form, such as "learnt"."""
    spelt = spelt or plain(word.word)
    if spelt in closed.BE_FORMS:
        return BE
    after = auxiliaries[-1] if auxiliaries else ""
    is_base = after in closed.MODALS | closed.DO_FORMS or (not after and word.label in ("VB", "VBP"))
    readings = lexicon.read_verb(spelt)
    verb = readings[0] if is_base else next((each for each in readings if each.base != spelt), readings[0])
    if spelt.endswith("ing") and not is_base:
        return verb._replace(ing=spelt)
    if after in closed.BE_FORMS | closed.HAVE_FORMS:
        return verb._replace(participle=spelt, past=spelt if verb.past == verb.participle else verb.past)
    if word.label in ("VBD", "VBN") and not is_base and spelt != verb.third:
        return verb._replace(past=spelt, participle=spelt if verb.past == verb.participle else verb.participle)
    return verb._replace(third=spelt) if word.label == "VBZ" and not is_base and spelt != verb.base else verb


def _with_adverbs(event: Event, layout: Layout) -> Event:
    """An adverb just before the verb stays there if it tells how; otherwise it follows the first auxiliary."""
    n_auxiliaries = len(layout.auxiliaries)
    phrases, had = [], set(event.had)
    for phrase in event.phrases:
        is_plain = (
            phrase.place == "before"
            and not n_auxiliaries
            and not event.is_copula
            and phrase.nodes[0].label in ("ADVP", "RB", "PRN")
            and not any(phrase.commas)
        )
        phrases.append(phrase._replace(place="verb" if _tells_how(phrase.text) else "middle") if is_plain else phrase)
    for n_before, follows_not, adverb in layout.adverbs:
        is_late = n_before > 1 or (n_before == n_auxiliaries and _tells_how(text_of([adverb])))
        place = "verb" if is_late else "middle"
        if event.negation and not follows_not:
            place = "operator" if n_before else "before"
        elif event.negation and place == "middle":
            had.add("middle")
        elif not n_before and n_auxiliaries:
            place = "before"
        phrases.append(tree_phrases.phrase_of((), (adverb,), (), place))
    return event._replace(phrases=tuple(phrases), had=frozenset(had))


def _tells_how(adverb: str) -> bool:
    counts = usage.place_counts(adverb.split()[-1])
    return (
        adverb.endswith("ly") and counts.before_not <= counts.after_not and counts.front <= _SELDOM_FIRST * sum(counts)
    )


def _raised(nodes: list[Tree], event: Event) -> list[Tree]:
    """In "asked him to leave" and "made it clear", the subject of the small clause is the verb's object too."""
    first = nodes[0] if nodes else Tree("")
    if first.label != "S" or len(first.children) != 2 or first.children[0].label != "NP" or "passive" in event.had:
        return nodes
    subject, predicate = first.children
    counts, tag = frames.frame_counts(event.verb.base), predicate.tags()[0]
    is_raised = (
        counts.passive_to >= _LEAST_RAISED
        if tag == "TO"
        else predicate.label in ("ADJP", "NP") or tag == "VBG" and counts.passive > 0
    )
    return (
        [subject, node("S", predicate), *nodes[1:]]
        if is_raised and words_of([subject]) not in (["it"], ["there"]) or is_raised and predicate.label == "NP"
        else nodes
    )


def _link_and_noun(phrase: Tree) -> tuple[tuple[str, ...], Tree | None]:
    if (
        phrase.label != "PP"
        or len(phrase.children) != 2
        or not phrase.children[0].is_leaf
        or phrase.children[1].label != "NP"
    ):
        return (), None
    word = phrase.children[0].word or ""
    return ((word,), phrase.children[1]) if word in closed.PREPOSITIONS else ((), None)


def _is_agent(phrase: Tree) -> bool:
    """Is this the doer after "by", rather than a time, an amount or a means: "by 2020", "by 5%", "by car"?"""
    core = phrase
    while core.children[0].label == "NP" and core.children[0].children[-1].label != "POS":
        core = core.children[0]
    words, tags = words_of([core]), core.tags()
    noun = lexicon.read_noun(words[-1])[0]
    is_time = (
        noun.kind == "time"
        or words[-1] in closed.MONTHS
        or words[-1] in ("end", "time", "then")
        or bool(names.YEAR.fullmatch(words[-1]))
    )
    is_amount = (
        words[-1] in ("%", "percent", "cent", "half", "third", "points")
        or "$" in tags
        or ({"CD", "RB", "IN"}.issuperset(tags) and core is phrase)
    )
    is_means = tags == ["NN"] and (noun.kind in ("vehicle", "body") or words[0] in closed.MEANS)
    return not (is_time or is_amount or is_means or words[-1] in closed.REFLEXIVES)


def _is_reported(phrase: Phrase) -> bool:
    """Is this the opening sentence of "It will rain, she said"?"""
    clauses = [each for each in phrase.nodes if each.label in ("S", "SQ", "SBARQ", "SINV")]
    return phrase.place == "front" and (
        phrase.nodes[:1] != ()
        and phrase.nodes[0].label == "``"
        or any(
            each.children[0].label != "VP" and any(tag in ("VBZ", "VBP", "VBD", "MD") for tag in each.tags())
            for each in clauses
        )
    )


def _joined_clauses(top: Tree) -> list[tuple[Nodes, Tree]]:
    """Return the whole clauses that a sentence joins, each with the words before it."""
    wholes = ("S", "SQ")
    if (
        top.label == "S"
        and top.children[-1].label == "S"
        and [c.label for c in top.children if c.label in ("VP", *wholes)] == ["S"]
    ):
        return _joined_clauses(Tree("S", top.children[:-1] + top.children[-1].children))
    places = [
        place for place, child in enumerate(top.children) if child.label in wholes and child.children[0].label != "VP"
    ]
    if len(places) < 2 or any(child.label == "VP" for child in top.children) or top.label not in wholes:
        return [((), top)]
    clauses = [top.children[place] for place in places]
    clauses[0] = clauses[0]._replace(children=top.children[: places[0]] + clauses[0].children)
    clauses[-1] = clauses[-1]._replace(children=clauses[-1].children + top.children[places[-1] + 1 :])
    joints = [(), *(top.children[before + 1 : place] for before, place in zip(places, places[1:], strict=False))]
    if top.children[0].label == "``" and "''" in [each.label for each in joints[-1]]:  # a quotation, and who said it
        return [((), top._replace(children=top.children[: places[-1]] + clauses[-1].children))]
    if not all(joints[1:]):
        raise Unreadable("its clauses are not joined by anything")
    return list(zip(joints, clauses, strict=True))


def _as_question(top: Tree) -> Tree:
    """A question that something opens may be labelled as any other clause."""
    if (
        top.label in ("S", "FRAG")
        and top.children[-1].label in ("SQ", "SINV")
        and not any(c.label in ("VP", "S") for c in top.children)
    ):
        return Tree("SQ", top.children[:-1] + top.children[-1].children)
    return top._replace(label="SQ") if top.label == "SINV" else top


def _without_tag(top: Tree) -> tuple[Tree, str]:
    """Take a tag question off the end. Return the rest, and the tag's subject."""
    *body, last = top.children
    verb, *others = last.leaves()
    subjects = [plain(each.word) for each in others if each.label in ("PRP", "EX")]
    is_short = last.label == "SQ" and len(others) <= 2 and is_verb(verb) and not any(map(is_verb, others))
    if not (is_short and subjects and body and body[-1].label == ","):
        return top, ""
    return body[0] if len(body) == 2 and body[0].label == "S" else Tree("S", tuple(body[:-1])), subjects[0]
