"""The options that change the content itself: which fact leads, the nouns' numbers, and what is asked about."""

from gvae.errors import InputError, quote
from mcts_nlg.content.graph import NO_NOUN, Content, Entity, Event, Phrase
from mcts_nlg.content.polarity import with_polarity
from mcts_nlg.content.tenses import with_tense
from mcts_nlg.content.words import is_adjective
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.determiners import KINDS, countability
from mcts_nlg.english.leaves import leaf, node, words_of
from mcts_nlg.request.options import Request

ROLES = {"subject": "agent", "object": "object"}
_RARE_PLURAL = 0.04  # of a noun's uses
_ARTICLES = ("a", "an", "the")


def with_options(content: Content, request: Request) -> Content:
    for option, reason in content.obstacles:
        name, _, value = option.partition("=")
        if (chosen := getattr(request, name)) is not None and chosen != () and value in ("", str(chosen).lower()):
            raise InputError(f"{request.shown(name)} cannot be applied to this text: {reason}. Drop the option.")
    if request.main is not None:
        if request.main > len(content.facts):
            raise InputError(
                f"{request.shown('main')} is past the last fact. Give a number from 1 to {len(content.facts)}."
            )
        content = _led_by(content, content.facts[request.main - 1])
    for role in ROLES:
        content = _with_number(content, request, role)
    if request.ask:
        content = asking(content, request.ask)
    elif request.focus and content.main is None and request.focus not in ROLES:
        content = content._replace(main=_fact_with(content, "focus", request.focus))
    content = _with_asker_leading(content, request)
    if request.form == "imperative":
        content = _commanded(content)
    if not content.form:
        return content
    if request.form == "sentence" and "tag-question" not in request.use:
        content = content._replace(events=tuple(e._replace(had=e.had - {"tag-question"}) for e in content.events))
    return with_polarity(with_tense(_joined_in_voice(content, request), request.tense), request)


def _joined_in_voice(content: Content, request: Request) -> Content:
    """Each of the clauses that a text joins is a main clause, so none of them stays passive if it can be active."""
    for place, event in enumerate(content.events if request.voice == "active" else ()):
        if event.join == "clause" and event.agent is not None:
            content = content.with_event(place, event._replace(voice="active"))
    return content


def _led_by(content: Content, main: int) -> Content:
    """Let go of how a text arranged its facts, if another one is to lead."""
    if not content.form or main == content.main:
        return content._replace(main=main)
    events = tuple(event._replace(join="", join_words=(), is_read=False) for event in content.events)
    return content._replace(main=main, events=events)


def _leading(content: Content) -> int:
    return content.facts[0] if content.main is None else content.main


def _with_number(content: Content, request: Request, role: str) -> Content:
    option, event = f"{role}_number", content.events[_leading(content)]
    chosen, place = getattr(request, option), getattr(event, ROLES[role])
    place = event.object if place is None and role == "subject" else place
    if place is None:
        if chosen and not content.is_plain:
            raise InputError(f"{request.shown(option)} conflicts with a fact that has no {role}. Drop the option.")
        return content
    entity = content.entities[place]
    if not chosen and role == "object" and event.agent is not None:
        return _following_subject(content, event, entity, bool(request.subject_number))
    if not chosen:
        return content
    if (chosen == "plural") != (entity.agreement == "other" if entity.style == "fixed" else entity.is_plural):
        if not _can_change(entity):
            raise InputError(
                f"{request.shown(option)} conflicts with {quote(entity.text)}, which has no {chosen}. Drop the option."
            )
        entity = _renumbered(entity)
    return content.with_entity(place, entity._replace(is_number_fixed=True))


def _renumbered(entity: Entity) -> Entity:
    determiner = () if words_of(entity.determiner) in (["a"], ["an"]) else entity.determiner
    return entity._replace(
        is_plural=not entity.is_plural,
        determiner=determiner,
        chooses_determiner=not determiner,
        agreement="",
        is_renumbered=True,
    )


def _can_change(entity: Entity) -> bool:
    if entity.style != "common" or entity.is_number_fixed or not (entity.singular and entity.plural):
        return False
    if entity.is_plural:
        return entity.noun.plural not in closed.PAIRS
    uses = usage.determiner_counts(entity.noun.singular)
    is_seen = sum(uses[len(KINDS) :]) > _RARE_PLURAL * sum(uses)  # Nobody is given "therapies" unasked.
    return countability(entity.noun, uses)[2] or is_seen or not entity.noun.traits


def _following_subject(content: Content, event: Event, target: Entity, is_changed: bool) -> Content:
    """Dogs are animals, and it takes more than one to see each other."""
    assert event.agent is not None and event.object is not None
    subject = content.entities[event.agent]
    is_many = subject.is_plural or subject.agreement == "other" and subject.text.lower() != "you"
    if target.style == "reflexive" and len(target.words) > 1 and not is_many and subject.noun.kind != "people":
        if is_changed or not _can_change(subject):
            raise InputError(
                f"{quote(target.text)} needs a plural subject, and {quote(subject.text)} is one. Give several."
            )
        return content.with_entity(event.agent, _renumbered(subject))
    names_it = event.is_copula and not (event.link or event.predicative or event.role)
    # They are "part of it", and "color blind".
    names_it = (
        names_it and target.noun.singular not in closed.BARE_LINK_NOUNS and not is_adjective(target.noun.singular)
    )
    is_open = target.chooses_determiner or is_changed
    if names_it and is_open and is_many != target.is_plural and (is_many or is_changed):
        loose = target._replace(
            is_number_fixed=target.is_number_fixed and words_of(target.determiner) not in (["a"], ["an"])
        )
        return content.with_entity(event.object, _renumbered(loose)) if _can_change(loose) else content
    return content


def _key(text: str) -> list[str]:
    return [word for word in text.lower().replace("_", " ").strip('"').split() if word not in _ARTICLES]


def _find(content: Content, main: int, words: str) -> tuple[int, str, int] | None:
    """Return the event, "entity" or "phrase", and the place of the part that `words` name, in or under an event."""
    event = content.events[main]
    if words in ROLES:
        place = getattr(event, ROLES[words])
        place = event.object if place is None and words == "subject" else place
        complements = [k for k, phrase in enumerate(event.phrases) if phrase.kind == "complement" and words == "object"]
        return (
            (main, "entity", place) if place is not None else (main, "phrase", complements[0]) if complements else None
        )
    for place, phrase in enumerate(event.phrases):
        text = phrase.text if phrase.entity is None else " ".join([*phrase.link, content.entities[phrase.entity].text])
        if _key(text) == _key(words):
            return main, "phrase", place
    if (
        event.link
        and event.object is not None
        and _key(words) == _key(" ".join([*event.link, content.entities[event.object].text]))
    ):
        return main, "link", event.object
    own = [event.agent, event.object, *(phrase.entity for phrase in event.phrases)]
    named = [place for place in own if place is not None and _key(content.entities[place].text) == _key(words)]
    return (
        (main, "entity", named[0]) if named else None if event.nested is None else _find(content, event.nested, words)
    )


def _found(content: Content, main: int, option: str, words: str) -> tuple[int, str, int]:
    if found := _find(content, main, words):
        return found
    raise InputError(
        f"{option}={quote(words)} is no part of the main fact. Give subject, object or a part's words, or set main=."
    )


def find_part(content: Content, main: int, option: str, words: str) -> tuple[str, int]:
    """Return "entity" or "phrase", and the place of the part of an event that an option names."""
    _, kind, place = _found(content, main, option, words)
    return "entity" if kind == "link" else kind, place


def _fact_with(content: Content, option: str, words: str) -> int:
    facts = [place for place in content.facts if _find(content, place, words)] if content.main is None else []
    main = facts[0] if facts else _leading(content)
    _found(content, main, option, words)
    return main


def asking(content: Content, words: str, asked: str = "") -> Content:
    """Put a question word in place of the part that `words` name. `asked` chooses the word."""
    main = _fact_with(content, "ask", words)
    if content.asks(main):
        raise InputError(f"ask={quote(words)} conflicts with a fact that already asks. Drop the option.")
    owner, kind, place = _found(content, main, "ask", words)
    event, content = content.events[owner], content._replace(main=main, form=content.form and "question", closing="")
    if kind == "entity":
        return _asking_for_entity(content, place, asked)
    if kind == "link":
        if event.link[0] not in closed.PLACE_LINKS or event.predicative:
            return _asking_for_entity(content, place, asked)
        event = event._replace(link=(), object=None, phrases=(*event.phrases, question_phrase("where")))
        return _without_unused(content.with_event(owner, event), place)
    phrase = event.phrases[place]
    adverbs = [word for word, own in closed.QUESTION_ADVERBS.items() if own == phrase.kind]
    if phrase.entity is not None and not adverbs:
        return _asking_for_entity(content, phrase.entity, asked)
    if (
        phrase.kind == "complement"
        and event.object is None
        and phrase.nodes[0].label != "ADJP"
        and (event.is_copula or phrase.nodes[0].label == "SBAR" or "object" in words)
    ):
        event = event._replace(object=len(content.entities), phrases=event.phrases[:place] + event.phrases[place + 1 :])
        return content._replace(entities=(*content.entities, _question_entity("what"))).with_event(owner, event)
    if not adverbs and phrase.nodes[0].label != "ADJP":
        raise InputError(f"No question word asks for {quote(phrase.text)}. Ask about another part.")
    phrases = (*event.phrases[:place], question_phrase(adverbs[0] if adverbs else "how"), *event.phrases[place + 1 :])
    return _without_unused(content.with_event(owner, event._replace(phrases=phrases)), phrase.entity)


def question_phrase(word: str) -> Phrase:
    return Phrase(word, closed.QUESTION_ADVERBS[word], (node("WHADVP", leaf("WRB", word)),), is_question=True)


def _question_entity(word: str) -> Entity:
    noun = NO_NOUN._replace(kind="other" if word == "what" else "person")
    return Entity(word, "question", (leaf("WP", word),), noun=noun, label="WHNP")


def _n_facts_about(content: Content, entity: int | None) -> int:
    return sum(entity in set(content.entities_of(place)) for place in content.facts)


def _without_unused(content: Content, entity: int | None) -> Content:
    if entity is not None and _n_facts_about(content, entity):
        raise InputError(
            f"Other facts speak of {quote(content.entities[entity].text)}, so it must be said. Ask about its noun."
        )
    return content


def _asking_for_entity(content: Content, place: int, asked: str) -> Content:
    entity = content.entities[place]
    if _n_facts_about(content, place) > 1:  # What else is said of it needs a noun to hang on.
        if entity.style != "common":
            raise InputError(
                f"Other facts speak of {quote(entity.text)}, so it cannot be left out. Ask about another part."
            )
        which = entity._replace(determiner=(leaf("WDT", "which"),), chooses_determiner=False, is_asked=True)
        return content.with_entity(place, which)
    is_someone = entity.noun.kind in lexicon.PEOPLE
    return content.with_entity(place, _question_entity(asked or ("who" if is_someone else "what")))


def _with_asker_leading(content: Content, request: Request) -> Content:
    askers = [place for place in content.facts if content.asks(place)]
    if not askers:
        return content
    if request.form not in (None, "question"):
        raise InputError(f"{request.shown('form')} conflicts with a part that asks a question. Drop the option.")
    if askers[1:] or content.main not in (None, askers[0]):
        raise InputError(
            "Only the main fact can ask a question. Put the question word in one fact, and let that one lead."
        )
    return content._replace(main=askers[0])


def _commanded(content: Content) -> Content:
    """An imperative leaves out "you", and nothing else."""
    places = content.facts if content.main is None else (content.main,)
    for place in places:
        event = content.events[place]
        if event.agent is None and event.voice != "passive" and "passive" not in event.had:
            you = Entity("you", "pronoun", (leaf("PRP", "you"),), agreement="other", pronoun=closed.PRONOUNS["you"])
            content = content._replace(entities=(*content.entities, you))
            return content.with_event(place, event._replace(agent=len(content.entities) - 1))._replace(main=place)
        subject = event.object if event.voice == "passive" else event.agent
        if subject is not None and content.entities[subject].text.lower() == "you":
            return content._replace(main=place)
    raise InputError("form=imperative needs 'you' as the subject, as in you,close,door. Give that, or drop the option.")
