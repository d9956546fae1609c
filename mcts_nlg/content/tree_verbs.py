"""The verb of a parsed clause as an event: its tense, aspect, voice, negation and adverbs."""

from mcts_nlg.content import tree_phrases
from mcts_nlg.content.graph import Event, Phrase
from mcts_nlg.content.layout import Layout, Unreadable
from mcts_nlg.content.predicates import marked
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.auxiliaries import BE
from mcts_nlg.english.leaves import plain, text_of
from mcts_nlg.english.lexicon import Verb

_SELDOM_FIRST = 0.1  # An adverb that opens more of its sentences than this is about the whole sentence.


def event_of(layout: Layout) -> Event:
    """Return the event with all that stands up to its verb, but for the subject."""
    event = _verb(layout)
    phrases = [
        _placed(tree_phrases.phrase_of(*group, place), layout, event)
        for place, nodes in (("front", layout.front), ("before", layout.before))
        for group in tree_phrases.grouped(nodes, True)
    ]
    return _with_adverbs(event._replace(phrases=tuple(phrases)), layout)


def agreement_shown(event: Event, first_verb: str) -> str:
    """Return third or other if the form of a clause's first verb shows its subject's number, and else ""."""
    if first_verb in ("was", "were"):
        return "third" if first_verb == "was" else "other"
    if event.tense != "present" or event.modal:
        return ""
    if first_verb in ("is", "has", "does", event.verb.third):
        return "third"
    return "" if first_verb == event.verb.past else "other"


def _verb(layout: Layout) -> Event:
    (*auxiliaries, word), tag = layout.words, layout.verbs[0].label
    if tag == "MD" or (word in closed.DO_FORMS | closed.HAVE_FORMS and not layout.rest and not auxiliaries):
        raise Unreadable("its verb is left out")
    if auxiliaries and layout.auxiliaries[0].label == "MD" and auxiliaries[0] not in closed.MODALS:
        raise Unreadable(f"{auxiliaries[0]!r} is no ordinary auxiliary")
    after = auxiliaries[-1] if auxiliaries else ""
    verb = _as_spelt(word, tag, after)
    if not auxiliaries and tag in ("VBG", "VBN") and word != verb.past:
        raise Unreadable("its verb has no tense")
    if not auxiliaries and word == verb.base and not lexicon.has("verb", word):
        raise Unreadable(f"{word!r} is no verb that is known")
    others = (_as_spelt(plain(each.word), each.label, after) for each in layout.verbs[2::2])
    event = Event((verb, *others), plain(layout.verbs[1].word) if layout.verbs[1:] else "and", is_read=True)
    event = marked(event, auxiliaries, word, "" if auxiliaries else word)
    if not auxiliaries and word == verb.base == verb.past and tag in ("VB", "VBP"):
        event = event._replace(tense="present")
    negation = plain(layout.negation.word).replace("n't", "not") if layout.negation else ""
    had = {"passive" if after in closed.BE_FORMS and not word.endswith("ing") else "active"}
    if layout.words[0] in closed.DO_FORMS and auxiliaries and layout.subject and not (negation or layout.is_inverted):
        had.add("emphatic")
    aspect = event.aspect or "simple"
    return event._replace(negation=negation, contraction=layout.contraction, had=frozenset(had), aspect=aspect)


def _as_spelt(word: str, tag: str, auxiliary: str) -> Verb:
    """Return a verb that keeps this spelling of its form, such as "learnt"."""
    if word in closed.BE_FORMS:
        return BE
    readings = lexicon.read_verb(word)
    if auxiliary in closed.MODALS | closed.DO_FORMS or (not auxiliary and tag in ("VB", "VBP")):
        return readings[0]
    verb = next((each for each in readings if each.base != word), readings[0])
    is_regular = verb.past == verb.participle
    if word.endswith("ing"):
        return verb._replace(ing=word)
    if auxiliary in closed.BE_FORMS | closed.HAVE_FORMS:
        return verb._replace(participle=word, past=word if is_regular and not word.endswith("n") else verb.past)
    if tag in ("VBD", "VBN") and word != verb.third:
        return verb._replace(past=word, participle=word if is_regular else verb.participle)
    return verb._replace(third=word) if tag == "VBZ" and word != verb.base else verb


def _placed(phrase: Phrase, layout: Layout, event: Event) -> Phrase:
    """An adverb before a lone verb stays beside it if it tells how. Otherwise it will follow an auxiliary."""
    is_adverb = phrase.nodes[0].label in ("ADVP", "RB", "PRN") and not any(phrase.commas)
    if phrase.place != "before" or not is_adverb or layout.auxiliaries or event.is_copula:
        return phrase
    return phrase._replace(place="verb" if _tells_how(phrase.text) else "middle")


def _with_adverbs(event: Event, layout: Layout) -> Event:
    """Add the adverbs that stand among the auxiliaries."""
    n_auxiliaries = len(layout.auxiliaries)
    for n_before, follows_not, adverb in layout.adverbs:
        is_late = n_before > 1 or (n_before == n_auxiliaries and _tells_how(text_of([adverb])))
        place = "verb" if is_late else "middle"
        if event.negation and not follows_not:
            place = "operator" if n_before else "before"
        elif event.negation and place == "middle":
            event = event.having("middle")
        elif n_auxiliaries and not n_before:
            place = "before"
        event = event.with_phrase(tree_phrases.phrase_of((), (adverb,), (), place))
    return event


def _tells_how(adverb: str) -> bool:
    counts = usage.place_counts(adverb.split()[-1])
    is_inside = counts.before_not <= counts.after_not and counts.front <= _SELDOM_FIRST * sum(counts)
    return adverb.endswith("ly") and is_inside
