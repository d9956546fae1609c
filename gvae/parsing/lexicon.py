"""The tags that each English word can have, from lemminflect's dictionary. Only training reads this."""

import csv
from collections import defaultdict
from importlib.resources import as_file, files

from gvae.io.files import open_text

_TAGS_OF_FORMS = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBD", "VBN", "VBG", "VBZ"),
    "adj": ("JJ", "JJR", "JJS"),
    "adv": ("RB", "RBR", "RBS"),
}


def word_classes() -> dict[str, str]:
    """Map each set of tags, such as "NNS VBZ", to the words that can have just those. Both are joined by spaces."""
    tags_of: dict[str, set[str]] = defaultdict(set)
    with as_file(files("lemminflect") / "resources" / "infl_lu.csv.gz") as path, open_text(path) as lines:
        for lemma, category, *forms in csv.reader(lines):
            if category == "verb":
                forms[1] = forms[1] or forms[0]  # A regular participle is left out.
            if lemma[0].isupper():
                tags_of[lemma.lower()].add("NNP" if category == "noun" else "JJ")
                continue
            for tag, spellings in zip(_TAGS_OF_FORMS[category], (lemma, *forms), strict=False):
                for word in filter(str.isalpha, spellings.split("/")[:1]):
                    tags_of[word].add(tag)
    classes = defaultdict(list)
    for word, tags in sorted(tags_of.items()):
        classes[" ".join(sorted(tags))].append(word)
    return {name: " ".join(words) for name, words in classes.items()}
