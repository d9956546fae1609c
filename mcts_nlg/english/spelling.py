"""Regular inflection, and the sound that a spelling suggests. The lexicon holds the words that differ."""

import re
import string
import unicodedata

_SIBILANT = re.compile(r"(s|x|z|ch|sh)$")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_DOUBLES = re.compile(r"^(?:[^aeiou]*|s?qu)[aeiou][bdfgklmnprtvz]$")
_VOWEL_SOUND = re.compile(r"(?!eu|ewe|uni(?![mnd])|u[bkrstv][aeiou]|one\b|once)[aeiou]|hour|honest|hono|heir")
_SPOKEN_NUMBER = re.compile(r"8|1[18](\d{3})*(?!\d)")


def add_s(word: str) -> str:
    """Return the regular plural, or third person singular."""
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ies"
    return word + ("es" if _SIBILANT.search(word) else "s")


def add_ed(word: str) -> str:
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ied"
    return _doubled(word).removesuffix("e") + "ed"


def add_ing(word: str) -> str:
    if word.endswith("ie"):
        return word[:-2] + "ying"
    drops_e = word.endswith("e") and not word.endswith(("ee", "oe", "ye")) and len(word) > 2
    return (word[:-1] if drops_e else _doubled(word)) + "ing"


def _doubled(word: str) -> str:
    return word + word[-1] if _DOUBLES.match(word) else word


def stems(word: str) -> list[str]:
    """Return the words of which `word` could be a regular inflection, the likeliest first."""
    guesses = [word[:-3] + "y", word[:-3] + "ie"] if word.endswith(("ies", "ied")) else []
    if word.endswith("s"):
        guesses += [word[:-2], word[:-1]] if re.search(r"(ss|x|zz|ch|sh)es$", word) else [word[:-1], word[:-2]]
    for ending in ("ed", "ing"):
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            doubled = [stem[:-1]] if re.search(r"([bdgmnprt])\1$", stem) else []
            silent_e = [stem + "e"] if re.search(r"[cuv]$|[^aeiou]l$|i[sz]$", stem) else []
            guesses += [*doubled, *silent_e, stem, stem + "e", stem[:-1], stem[:-1] + "ie"]
    return [guess for guess in guesses if len(guess) > 1]


def looks_vowel_initial(word: str) -> bool:
    """Guess from the spelling whether `word` takes "an". Short capitals and words with no vowel are spelt out."""
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lstrip(string.punctuation)
    first = re.split("[^A-Za-z]", plain)[0]
    if first and ((first.isupper() and len(first) <= 3) or not re.search("[aeiouy]", first.lower())):
        return first[0].lower() in "aefhilmnorsx"
    return bool(_SPOKEN_NUMBER.match(plain.replace(",", "")) or _VOWEL_SOUND.match(plain.lower()))
