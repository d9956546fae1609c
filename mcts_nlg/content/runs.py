"""What a run of typed words looks like: a time, an infinitive, a participle or a clause."""

from mcts_nlg.content.words import can_be, is_adjective, is_adverb, is_finite_verb, is_link_start
from mcts_nlg.english import closed, frames, lexicon, usage

_NOUN_SHARE, _VERB_SHARE = 0.1, 0.1  # of a word's uses, for it to be taken as one where one is likely
_SURE_ODDS = 10
_PERSON_ODDS = 0.5  # log odds
_NEVER_NOUNS = {*closed.AUXILIARIES, "ought"} - {"can", "will", "might", "must", "being", "do", "'s"}
_BEFORE_NOUNS = (closed.DETERMINERS.keys() - {"that", "this"}) | (closed.PREPOSITIONS - {"to"})


def is_time(words: list[str]) -> bool:
    is_span = lexicon.read_noun(words[-1].lower())[0].kind == "time" or words[-1] in ("time", "times")
    is_span = is_span or (words[-1].istitle() and words[-1].endswith("day"))
    if len(words) == 1:
        return words[0] in closed.TIME_WORDS and words[0] not in closed.DETERMINERS and not is_adjective(words[0])
    is_placed = words[0] in (*closed.TIME_WORDS, "that") or words[1] in ("following", "previous", "next", "same")
    return words[-1] == "ago" or (is_span and len(words) <= 3 and (is_placed or words[-1] == "times"))


def is_ongoing(word: str) -> bool:
    return word.endswith("ing") and word == lexicon.read_verb(word)[0].ing and can_be(word, "verb", 0)


def can_be_participle(word: str) -> bool:
    verb = lexicon.read_verb(word)[-1]
    return word in (verb.participle, verb.ing, closed.BORN) and word != verb.base


def is_infinitive(words: list[str], is_expected: bool = False) -> bool:
    """After "to", is this "work hard" or "leave", rather than "school"?"""
    if not lexicon.has("verb", words[0]):
        return False
    has_object = bool(words[1:]) and (words[1] in closed.DETERMINERS or words[1] in closed.PRONOUNS)
    goes_on = (
        bool(words[1:]) and words[1] != "of" and (words[1] in closed.PARTICLES or usage.main_class(words[1]) != "noun")
    )
    is_likely = (is_expected or goes_on) and can_be(words[0], "verb", _VERB_SHARE)
    return has_object or usage.main_class(words[0]) == "verb" or is_likely


def holds_verb(words: list[str]) -> bool:
    """Is there a verb in these words? "Broken" is none in "the broken cup", nor is "sign" in "stop sign"."""
    return any(_is_verb_after(before, word) for before, word in zip(["", *words], words, strict=False))


def _is_verb_after(before: str, word: str) -> bool:
    if not before:
        is_finite = is_finite_verb(word) and not can_be(word, "noun", _NOUN_SHARE)
        return is_finite or (is_ongoing(word) and usage.main_class(word) == "verb")
    if word in _NEVER_NOUNS:
        return True
    if before in closed.PRONOUNS and before != "her":
        return can_be(word, "verb", 0) or is_finite_verb(word)
    if before in _BEFORE_NOUNS - {"both", "all"} or is_adjective(before.rstrip(",")):
        return False
    readings = lexicon.read_verb(word)
    is_bare = word == readings[0].base and word != readings[-1].past and word not in closed.AUXILIARIES
    has_subject = before in ("to", *closed.RELATIVE_WORDS) or lexicon.read_noun(before.lower())[1]
    return is_finite_verb(word) and (has_subject or not is_bare)


def stands_for_someone(word: str) -> bool:
    """Is it a pronoun or a first name? "Ford" and "Easter" are listed as first names, but are seldom used so."""
    odds = usage.person_odds(word)
    is_name = word.istitle() and lexicon.has("name", word.lower()) and (odds is None or odds > _PERSON_ODDS)
    return is_name or word in closed.PRONOUNS


def may_be_compound(words: list[str], place: int) -> bool:
    """Could the verb at `place` be the last noun of one thing, as in "Shakespeare plays" and "a paper cut"?"""
    has_doer = stands_for_someone(words[0]) and words[0] != "her" and place == 1
    return place == len(words) - 1 and can_be(words[place], "noun", _NOUN_SHARE) and not has_doer


def is_said(words: list[str], is_expected: bool, is_likely: bool) -> bool:
    """Is this a clause, as in "that it rains", "why she left" or "it rains"? It `is_likely` if a noun is less so."""
    if words[0] in ("that", "this") and len(words) == 3 and can_be_participle(words[1]) and not is_likely:
        return False  # "that bruised melon"
    if words[0] in ("that", "whether", "if", *closed.QUESTION_WORDS) and words[1:]:
        return (is_expected or words[0] not in closed.SUBORDINATORS) and (holds_verb(words[1:]) or words[1] == "to")
    place = next((place for place in range(1, len(words)) if _is_verb_after(*words[place - 1 : place + 1])), 0)
    if not is_expected or not place or (may_be_compound(words, place) and not is_likely):
        return False
    subject, word, verb = words[:place], words[place], lexicon.read_verb(words[place])[-1]
    if all(map(is_adverb, subject)):  # "partly blocked"
        return False
    is_finite = (
        word in closed.AUXILIARIES
        or (word != verb.participle or word == verb.past)
        and words[place + 1 : place + 2] != ["by"]
    )
    is_inside_noun = any(each in closed.RELATIVE_WORDS or each == "to" for each in subject)
    return is_finite and not is_inside_noun and not any(each in closed.DETERMINERS for each in subject[1:])


def _infinitive_odds(verb: str) -> float:
    """Return the odds that "to" after this verb opens an infinitive, and no noun phrase."""
    with_noun = (frames.link_counts(verb, "to").preposition + 1 / 2) / (frames.frame_counts(verb).total + 1)
    return frames.share(verb, "to") / with_noun


def is_infinitive_after(verb: str, words: list[str]) -> bool:
    """After "began to", even "pace" is a verb. After "went to", "school" is none."""
    is_sure = verb != "be" and _infinitive_odds(verb) > _SURE_ODDS and lexicon.has("verb", words[0])
    return is_sure or is_infinitive(
        words, verb == "be" or frames.share(verb, "to") + frames.share(verb, "object_to") > 0
    )


def opens_infinitive(verb: list[str], words: list[str]) -> bool:
    """Do `words` follow the "to" of "is able to" or "has to", rather than that of "goes to"?"""
    if verb[-1] == "about":
        return is_infinitive(words, True)
    is_expected = verb[-1] in closed.INFINITIVE_ADJECTIVES or _infinitive_odds(lexicon.read_verb(verb[-1])[-1].base) > 1
    return not is_link_start([verb[-1], "to"]) and is_infinitive(words, is_expected)
