import pytest

from gvae.errors import InputError
from gvae.io.folder import Stored
from mcts_nlg.paper.table import table_one
from mcts_nlg.paper.writer import PaperWriter
from mcts_nlg.request.options import read_request
from mcts_nlg.stored.model import Model


def write(model, settings, svo="dog,eat,bread", **options):
    return PaperWriter(model, settings).write(read_request(svo, options))


@pytest.mark.parametrize("fluency", ["perplexity", "acceptability"])
@pytest.mark.parametrize("length", [(3, 3), (3, 5), (6, 8), (12, 12)])
def test_sentences_are_distinct_derivations_of_the_length_with_the_most_fluent_first(model, settings, fluency, length):
    sentences = write(model, settings | {"fluency": fluency}, length=length, n=5)
    assert 1 <= len({sentence.text for sentence in sentences}) == len(sentences) <= 5
    assert [s.score for s in sentences] == sorted((s.score for s in sentences), reverse=True)
    for sentence in sentences:
        assert sentence.text == sentence.tree.text
        assert length[0] <= len(sentence.text.split()) <= length[1]
        for node in (node for node in sentence.tree.nodes() if node.children):
            assert " ".join([node.label, *(child.label for child in node.children)]) in model.settings["paper"]["rules"]


def test_the_search_finds_the_requested_nouns_on_their_sides_of_the_verb(model, settings):
    for sentence in write(model, settings, "girl,play,tennis", length="3-5"):
        words, tags = sentence.text.split(), sentence.tree.tags()
        assert words.index("girl") < [tag[0] for tag in tags].index("V") < words.index("tennis")


def test_n_sentences_are_n_seeds(model, settings):
    def texts(n, seed):
        return {sentence.text for sentence in write(model, settings, n=n, seed=seed, length="6-10")}

    assert texts(2, 0) < texts(8, 0) == texts(8, 0) != texts(8, 1)


@pytest.mark.parametrize(
    ("svo", "options", "message"),
    [
        ("dog,eat,bread", {"tense": "past", "extras": False}, "cannot honour tense, extras"),
        ("dog,eat,bread", {"like": "A boy rides a horse."}, "cannot honour like"),
        ("dog,eat,bread", {"length": 2}, "length=2 cannot hold"),
        ("dog,eat,ledger", {}, "no word vector for 'ledger'"),
        ("dog,eat up,bread", {}, "three single words"),
        ("dog,eat", {}, "three single words"),
    ],
)
def test_a_request_beyond_the_method_is_refused(model, settings, svo, options, message):
    with pytest.raises(InputError, match=message):
        write(model, settings, svo, **options)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fluency": "perplexing"}, "Did you mean perplexity"),
        ({"rivals": None}, "Unknown search.rivals"),
        ({"simulations": 0}, "search.simulations=0 is out of range. Give a whole number from 1"),
        ({"beta": "hot"}, "search.beta=hot is out of range. Give a number"),
        ({"settled_roles_win": 3}, "true or false"),
        ({"min_count": 10_000}, "No noun has a cosine of 0.3 to 'dog'"),
    ],
)
def test_bad_settings_are_named(model, settings, changes, message):
    with pytest.raises(InputError, match=message):
        write(model, settings | changes)


def test_a_length_that_the_grammar_cannot_reach_is_refused(stored, settings):
    rules = dict.fromkeys(["ROOT S", "S NP VP", "NP NN", "VP VBZ NP"], 1)
    model = Model(Stored(stored.settings | {"paper": stored.settings["paper"] | {"rules": rules}}, stored.arrays))
    assert write(model, settings, length=3)[0].tree.tags() == ["NN", "VBZ", "NN"]
    with pytest.raises(InputError, match="no sentence of 4-6 words"):
        write(model, settings, length="4-6")


def test_a_generator_without_sound_tables_is_refused(fitted, stored, settings):
    with pytest.raises(InputError, match="lacks the paper's tables"):
        write(Model(fitted), settings)
    with pytest.raises(InputError, match="damaged"):
        write(Model(Stored(stored.settings, fitted.arrays)), settings)


def test_table_one_holds_each_requests_sentences_under_both_measures(model, settings):
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table_one(model, settings, 4).splitlines()[2:]]
    requests = dict.fromkeys((triple, length) for triple, length, _, _ in rows)
    assert len(requests) == 6
    for column, fluency in ((2, "perplexity"), (3, "acceptability")):
        for triple, length in requests:
            sentences = write(model, settings | {"fluency": fluency}, triple, length=length, n=2, seed=4)
            cells = [row[column] for row in rows if row[:2] == [triple, length] and row[column]]
            assert cells == [sentence.text for sentence in sentences]
