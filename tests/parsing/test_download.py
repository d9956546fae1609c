"""The download, against a server on loopback."""

import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gvae import InputError
from gvae.corpus.coco import download, extract_captions
from gvae.io.treebank import read_records


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, captions in files.items():
            rows = [{"image_id": image, "caption": caption} for image, caption in captions]
            archive.writestr(name, json.dumps({"annotations": rows}))
    return stream.getvalue()


ARCHIVE = zipped(
    {
        "annotations/captions_train2017.json": [(1, "An owl on a branch\n"), (1, "a sleepy owl"), (2, " . ")],
        "../captions_val2017.json": [(3, "A goat.")],
        "annotations/instances_val2017.json": [(4, "Not a caption.")],
    }
)
BODIES = {
    "/whole": ARCHIVE,
    "/broken": ARCHIVE[:100],
    "/flipped": ARCHIVE.replace(b"sleepy", b"sloppy"),
    "/page": b"<html>Sign in</html>",
    "/other": zipped({"instances.json": []}),
}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            body = BODIES.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(ARCHIVE if self.path == "/broken" else body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}", requests
        running.shutdown()


def test_the_captions_become_treebanks_and_a_second_run_keeps_them(run, server, tmp_path):
    address, requests = server
    result = run("gvae.download", "output=coco", f"url={address}/whole")
    assert result.stdout == f"data.path={(tmp_path / 'coco').resolve()}\n"
    found = [(record.group, record.tree.text) for record in read_records(tmp_path / "coco")]
    assert found == [("1", "An owl on a branch ."), ("1", "A sleepy owl ."), ("3", "A goat .")]
    assert run("gvae.download", "output=coco", f"url={address}/whole").stderr.count("Keeping") == 2
    assert requests == ["/whole"]
    assert [file.name for file in tmp_path.iterdir()] == ["coco"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/broken", "broke off at 100 of"),
        ("/missing", "Cannot download .* Not Found"),
        ("/flipped", "no whole zip file"),
        ("/page", "no whole zip file"),
        ("/other", "no whole zip file of captions"),
    ],
)
def test_a_bad_download_is_named_and_not_kept(server, tmp_path, path, message):
    with pytest.raises(InputError, match=message):
        download(server[0] + path, tmp_path / "coco.zip", lambda *_: None)
        extract_captions(tmp_path / "coco.zip")
    assert not list(tmp_path.iterdir())


def test_only_web_addresses_are_fetched(tmp_path):
    with pytest.raises(InputError, match="not a web address"):
        download((tmp_path / "local.zip").as_uri(), tmp_path / "coco.zip", lambda *_: None)
