import pytest

from mcts_nlg import Generator


@pytest.fixture(scope="session")
def generator():
    return Generator.load()
