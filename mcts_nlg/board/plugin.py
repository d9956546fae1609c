"""The Syntax tab's routes. TensorBoard imports this file at every start, so it loads no torch or numba."""

import functools
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tensorboard.backend.http_util import Respond
from tensorboard.plugins.base_plugin import FrontendMetadata, TBContext, TBPlugin
from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException

from gvae.errors import InputError
from mcts_nlg.board.form import FieldErrors, Form
from mcts_nlg.board.runs import Run, Runs

if TYPE_CHECKING:
    from mcts_nlg.board.explorer import Explorer

STATIC = Path(__file__).parent / "static"
CONTENT_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
QUESTIONS = ("example", "line", "grid", "sentence")  # Each is a route, and a method of `Explorer`.
MAX_REQUEST_BYTES = 1_000_000
_N_LOADED_MODELS = 3


class SyntaxPlugin(TBPlugin):
    """A question is a JSON object of the page's fields. A refusal has a message for each field at fault."""

    plugin_name = "syntax"

    def __init__(self, context: TBContext) -> None:
        self._runs = Runs(context.logdir)
        self._explorer = functools.lru_cache(_N_LOADED_MODELS)(_load)
        self._working = threading.Lock()  # TensorBoard has a thread for each request, and the models keep caches.

    def is_active(self) -> bool:
        return True  # There is always the bundled model.

    def frontend_metadata(self) -> FrontendMetadata:
        return FrontendMetadata(tab_name="Syntax", es_module_path="/index.js", disable_reload=True)

    def get_plugin_apps(self) -> dict[str, Callable[..., Any]]:
        files = [path for path in STATIC.iterdir() if path.suffix in CONTENT_TYPES]
        routes: dict[str, Callable[[Request], Response]] = {"/models": self._list_models}
        routes |= {f"/{path.name}": functools.partial(_send_file, path) for path in files}
        routes |= {f"/{question}": functools.partial(self._answer, question) for question in QUESTIONS}
        return {route: Request.application(respond) for route, respond in routes.items()}

    def _list_models(self, request: Request) -> Response:
        models = [{"name": run.name, "title": run.title, "version": run.version} for run in self._runs.list()]
        return Respond(request, models, "application/json")

    def _answer(self, question: str, request: Request) -> Response:
        try:
            form = _read_form(request)
            with self._working:
                with form.blaming("model"):
                    explorer = self._explorer(self._runs.find(form.text("model")))
                answer = getattr(explorer, question)(form)
        except FieldErrors as refusal:
            return Respond(request, {"errors": refusal.messages}, "application/json", code=400)
        return Respond(request, answer, "application/json")


def _send_file(path: Path, request: Request) -> Response:
    return Respond(request, path.read_bytes(), CONTENT_TYPES[path.suffix])


def _read_form(request: Request) -> Form:
    request.max_content_length = MAX_REQUEST_BYTES
    try:
        fields = request.get_json()
    except (HTTPException, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        error = InputError(f"The fields must be a JSON object of up to {MAX_REQUEST_BYTES:,} bytes. Shorten the text.")
        raise FieldErrors({"page": error})
    return Form(fields)


def _load(run: Run) -> "Explorer":
    """A run's version is part of the cache's key, so a model that was saved anew is loaded anew."""
    from mcts_nlg.board.explorer import Explorer  # Loads torch, which those who never open the tab must not pay for.

    return Explorer.load(run.file)
