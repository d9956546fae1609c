import pytest

from gvae.parsing import load_parser

TREEBANK = """\
(ROOT (S (NP (DT A) (NN dog)) (VP (VBZ eats) (NP (DT the) (JJ stale) (NN bread))) (. .)))
(ROOT (S (NP (DT The) (NNS pilots)) (VP (VBP are) (VP (VBG painting) (NP (DT a) (NN fence)))) (. .)))
(ROOT (S (NP (DT A) (NN goat)) (VP (VBZ sleeps) (PP (IN under) (NP (DT the) (NN piano)))) (. .)))
(ROOT (S (NP (NNP Ada)) (VP (VBD threw) (NP (NNS plums)) (ADVP (RB gently))) (. .)))
(ROOT (NP (NP (DT A) (JJ purple) (NN teapot)) (PP (IN on) (NP (DT a) (NN ladder))) (. .)))
(ROOT (S (NP (PRP She)) (VP (VBZ sings)) (. .)))
"""


@pytest.fixture(scope="session")
def parser():
    return load_parser({"device": "cpu"})


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    file = tmp_path_factory.mktemp("treebank") / "tiny.mrg"
    file.write_text(TREEBANK)
    return file
