"""The app's promises about labels, senders and uploads, against a real server."""

import json
import os
import resource
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.toy_corpora import read_table, topical, write_table
from textgraph import Project
from textgraph.corpus import read_corpus
from textgraph.web.app import shown_in_browser

ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limits")


def make_corpus(folder):
    texts = topical([row % 2 for row in range(80)])
    rows = [(f"r{row}", text, "ab"[row % 2] * (row < 20)) for row, text in enumerate(texts)]
    return write_table(folder / "docs.csv", ["id", "text", "label"], rows).parent


def labels_of(folder):
    corpus = read_corpus(folder)
    return dict(zip(corpus.ids, corpus.labels, strict=True))


@pytest.fixture(scope="module")
def app(running_app, tmp_path_factory):
    with running_app(make_corpus(tmp_path_factory.mktemp("app") / "corpus")) as app:
        app.status()
        yield app


def test_only_its_own_page_with_the_token_is_answered(app):
    body = {"ids": ["r79"], "labels": ["a"]}
    for headers, status in [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.test"}, 400),
    ]:
        assert app.client.post("/label", json=body, headers=headers).status_code == status
        assert app.client.get("/summary", headers=headers).status_code == status
    page = httpx.get(app.client.base_url, trust_env=False)
    assert app.address.partition("=")[2] not in page.text and str(app.folder) not in page.text
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"] and labels_of(app.folder)["r79"] == ()


def test_the_browser_is_given_a_private_file_and_not_the_token(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", opened.append)
    with shown_in_browser("http://127.0.0.1:1/#token=secret"):
        while not opened:
            time.sleep(0.01)
        page = Path(opened[0].removeprefix("file://"))
        assert "secret" not in opened[0] and "token=secret" in page.read_text()
        assert page.parent.stat().st_mode & 0o077 == 0
        assert page.parent.parent == tmp_path and not page.parent.name.startswith(".")  # where a snap can read it
    assert not page.exists()


def test_on_windows_the_browser_is_given_the_address_itself(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("sys.platform", "win32")
    with shown_in_browser("http://127.0.0.1:1/#token=secret"):
        while not opened:
            time.sleep(0.01)
    assert opened == ["http://127.0.0.1:1/#token=secret"]


def test_uploads_are_bounded_stay_inside_and_replace_nothing(app):
    before = sorted(app.folder.parent.rglob("*.csv"))
    for name in "../out.csv", "..\\out.csv", "/out.csv", ".hidden.csv", "nul.csv", "a:b.csv", "run.exe", "", "x" * 300:
        assert app.client.put("/files", params={"name": name}, content=b"text\nhello").status_code == 422
    assert app.client.post("/files/remove", json={"name": "../corpus"}).status_code == 422
    endless = (bytes(2**24) for _ in range(33))
    assert app.client.put("/files", params={"name": "large.csv"}, content=endless).status_code == 413
    assert sorted(app.folder.parent.rglob("*.csv")) == before and not list(app.folder.glob(".*upload*"))
    name = app.client.put("/files", params={"name": "docs.csv"}, content=b'text\n"a","b\n').json()["name"]
    assert name == "docs (2).csv" and len(read_table(app.folder / "docs.csv")) == 80
    app.client.post("/files/remove", json={"name": name})
    assert (app.folder / ".removed" / name).exists()


def test_two_tabs_lose_nothing_and_undo_only_their_own(app):
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda row: app.label(f"r{row}", "ab"[row % 2]).is_success, range(20, 50)))
    first = app.label("r50", "b").json()
    app.label("r50", "a")
    app.client.post("/undo", json=first)
    assert [labels_of(app.folder)[f"r{row}"] for row in range(20, 51)] == [("ab"[row % 2],) for row in range(20, 51)]


def test_labels_that_a_spreadsheet_saves_over_can_be_put_back(app):
    app.label("r60", "a")
    older = (path := app.folder / "corrections.csv").read_text("utf-8-sig")
    app.label("r61", "乙")
    path.write_text(older, "gbk")
    assert app.status(lambda status: status["lost"])["lost"] == 1
    app.client.post("/lost", json={"restore": True})
    assert (labels_of(app.folder)["r60"], labels_of(app.folder)["r61"]) == (("a",), ("乙",))


def test_a_label_never_lands_on_a_text_that_took_over_its_id(running_app, tmp_path):
    folder = make_corpus(tmp_path / "corpus")
    with running_app(folder) as app:
        app.status()
        card = app.client.post("/next", json={"queue": "suggested"}).json()["card"]
        rows = [(f"r{row}", text) for row, text in enumerate(topical([0] * 100, seed=1))]
        write_table(folder / "larger.csv", ["id", "text"], rows)
        app.status(lambda status: status["corpus"]["rows"] == 180 and not status["busy"])
        assert "Several texts" in app.label(card["id"], "c").json()["detail"]
        app.label(card["key"], "c")
        (folder / "corrections.csv").write_text("id,label\n")
        (folder / "docs.csv").rename(tmp_path / "docs.csv")
        app.status(lambda status: status["lost"] and status["corpus"]["rows"] == 100 and not status["busy"])
        assert "no longer in the corpus" in app.label(card["key"], "c").json()["detail"]
        app.client.post("/lost", json={"restore": True})
    assert not any(read_corpus(folder).labels)
    (tmp_path / "docs.csv").rename(folder / "docs.csv")
    corpus = read_corpus(folder)
    assert corpus.labels.count(("c",)) == 1 and corpus.texts[corpus.labels.index(("c",))] == card["text"]


def test_a_folder_of_format_2_keeps_its_labels_columns_and_journal(running_app, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/format-2/app", tmp_path / "corpus")
    given = json.loads((folder / ".given.json").read_text("utf-8"))
    with running_app(folder) as app:
        status = app.status()
        assert (status["corpus"]["rows"], status["corpus"]["labelled"], status["lost"]) == (20, 6 + len(given), 0)
        (folder / "corrections.csv").unlink()
        assert app.status(lambda status: status["lost"])["lost"] == len(given)
        app.client.post("/lost", json={"restore": True})
    corpus = read_corpus(folder)
    assert all(corpus.labels[corpus.texts.index(text)] == (label,) for text, label in given.items())
    assert corpus.columns.label == ("科室",)


@ON_LINUX
def test_a_full_disk_refuses_a_label_and_keeps_the_others(app):
    app.label("r70", "a")
    before, limits = (app.folder / "corrections.csv").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (len(before), limits[1]))
    refused = app.label("r71", "b")
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
    assert "Free some space" in refused.json()["detail"] and (app.folder / "corrections.csv").read_bytes() == before
    assert app.label("r71", "b").is_success


def test_a_second_app_on_the_folder_is_refused(app, cli):
    assert "already open" in cli("app", app.folder, "--no-browser", check=False).stderr


def test_every_confirmed_label_outlives_kill_9_and_the_users_own_work_folder_is_untouched(running_app, tmp_path):
    folder, confirmed = make_corpus(tmp_path / "corpus"), []
    Project(folder / ".textgraph").build(folder)
    own = {path: path.read_bytes() for path in (folder / ".textgraph").iterdir()}
    with running_app(folder) as app, ThreadPoolExecutor(1) as pool:
        app.status(lambda status: status["corpus"])
        typing = pool.submit(
            lambda: [confirmed.append(row) for row in range(20, 80) if app.label(f"r{row}", "a").is_success]
        )
        while len(confirmed) < 10 and not typing.done():
            time.sleep(0.001)
        os.kill(app.process.pid, 9)
    labels = labels_of(folder)
    assert len(confirmed) >= 10 and all(labels[f"r{row}"] == ("a",) for row in confirmed)
    assert own == {path: path.read_bytes() for path in (folder / ".textgraph").iterdir()}


def test_the_encoder_switch_is_kept_with_the_corpus(running_app, tmp_path):
    offline = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(tmp_path / "empty"),
        "HF_HUB_CACHE": str(tmp_path / "empty"),
    }
    with running_app(make_corpus(tmp_path / "corpus"), env=offline) as app:
        app.status()
        app.client.post("/encoder", json={"on": True})
        assert (
            "not wholly in the cache" in app.status()["fault"] and app.client.get("/files").json()["encoder"] == "auto"
        )
        app.client.post("/encoder", json={"on": False})
        assert not app.status()["fault"] and "encoder" not in (app.folder / "textgraph.toml").read_text("utf-8")
