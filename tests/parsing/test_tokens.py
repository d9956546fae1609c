import random

import pytest
from nltk.tokenize import TreebankWordTokenizer

from gvae import InputError
from gvae.parsing.tokens import MAX_WORDS, Sentence, read_sentence

PIECES = """dog Cat baker's bakers' don't can't cannot gonna I'm we'll they're you've she'd DON'T o'clock well-known
1,000 3:30 2.5 $5 50% #1 R&B a/b U.S. Mr. e.g. crème (so) [so] {so} "so" "so," so, so; so: so... so--so so,so
'so' - -- & <so> me@home why? no!""".split()


@pytest.mark.parametrize("seed", range(5))
def test_tokens_are_those_of_nltk(seed):
    rng, oracle = random.Random(seed), TreebankWordTokenizer()
    for _ in range(300):
        text = " ".join(["Here", *rng.choices(PIECES, k=rng.randint(1, 8)), "ends."])
        expected = [{"(": "-LRB-", ")": "-RRB-"}.get(token, token) for token in oracle.tokenize(text)]
        assert read_sentence(text) == Sentence.from_tokens(expected), text


@pytest.mark.parametrize(
    ("text", "words", "mark"),
    [
        ("  a dog\tbarks ", "A dog barks", None),
        ("A DOG BARKS . ", "A dog barks", "."),
        ("Really?!", "Really", "?"),
        ("“It’s mine,” she said…", "`` It 's mine , '' she said", "."),
        ("She said “no”.", "She said `` no ''", "."),
        ('She said "stop."', "She said `` stop . ''", None),
        ("Cre\u0300me—bru\u0302le\u0301e", "Crème -- brûlée", None),
        ("null true NA 1 ${x}", "Null true NA 1 $ { x }", None),
        ("A\x00dog\udc80barks\u200b", "A dog barks", None),
    ],
)
def test_text_as_people_type_it(text, words, mark):
    assert read_sentence(text) == Sentence(tuple(words.split()), mark)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \t", "empty"),
        ("?! -- ()", "no words"),
        ("dog " * (MAX_WORDS + 1), "101 words"),
        ("a," * 200, "400 words and marks"),
        ("a" * 10**6, "1,000,000 characters"),
        (None, "not text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_sentence(text)
    assert len(str(refusal.value)) < 220
