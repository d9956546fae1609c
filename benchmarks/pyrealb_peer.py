"""A rule-based realiser as a peer: every tense, aspect and voice of the triple that fits the length."""

import itertools

import pyrealb as r


def noun_phrase(words):
    *modifiers, head = words.split()
    return r.NP(r.D("the"), *map(r.Q, modifiers), r.N(head))


def answer(svo, length, n):
    verb, *link = svo[1].split()
    texts = []
    for tense, *flags in itertools.product(("p", "ps", "f"), *[(False, True)] * 3):
        obj = r.PP(r.Q(" ".join(link)), noun_phrase(svo[2])) if link else noun_phrase(svo[2])
        clause = r.S(noun_phrase(svo[0]), r.VP(r.V(verb).t(tense), obj))
        if not (link and flags[2]):
            texts.append(clause.typ(dict(zip(("prog", "perf", "pas"), flags, strict=True))).realize())
    return [text for text in texts if length[0] <= len(text.split()) <= length[1]][:n]


r.loadEn()
