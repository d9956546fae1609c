import shutil
from pathlib import Path

import pytest
import torch
import yaml
from tensorboard.plugins.base_plugin import TBContext
from werkzeug.test import Client

from gvae.io.grammar_file import read_grammar
from gvae.io.locations import CONF, DATA
from gvae.model.vae import GrammarVAE
from mcts_nlg.board.plugin import SyntaxPlugin

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
SMALL = {"latent": 16, "channels": 16, "bound": 32, "hidden": 32, "prior_components": 8, "dense": 16, "layers": 1}
SMALL |= {"tape": 1}


@pytest.fixture(scope="session")
def save_untrained():
    """Save a model of arithmetic as it is before its first step, with no fitted prior."""

    def save(folder, seed=0, kind="default"):
        model = yaml.safe_load((CONF / "model" / f"{kind}.yaml").read_text()) | SMALL
        torch.manual_seed(seed)
        grammar = read_grammar(DATA / "grammars" / "equations.cfg")
        GrammarVAE(grammar, {"model": model, "data": {"max_steps": 40}}).save(folder)

    return save


@pytest.fixture(scope="module")
def logs(tmp_path_factory, save_untrained):
    folder = tmp_path_factory.mktemp("logs")
    shutil.copytree(FIXTURES / "gvae", folder / "old" / "english")
    shutil.copytree(FIXTURES / "generator", folder / "no gvae")
    save_untrained(folder / "<b>sums")
    return folder


@pytest.fixture(scope="session")
def asker():
    """Start the plugin on a log folder. Return a function from a route and fields to the answer."""

    def start(log_folder):
        routes = SyntaxPlugin(TBContext(logdir=str(log_folder))).get_plugin_apps()

        def ask(route, **fields):
            response = Client(routes[f"/{route}"]).post(json=fields)
            assert response.status_code == (400 if "errors" in response.json else 200)
            return response.json

        return ask

    return start


@pytest.fixture(scope="module")
def ask(asker, logs):
    return asker(logs)
