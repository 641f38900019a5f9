import csv
import io
import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest

from textgraph import Project

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(papers_workdir):
    options = ["--workdir", papers_workdir, "--port", "0", "--max-bytes", "100000", "--max-texts", "50"]
    command = [sys.executable, "-m", "textgraph", "serve", *options, "--allow-host", "proxy.test"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            line = server.stderr.readline()
            assert (url := re.search(r"http://127\.0\.0\.1:\d+", line)), line
            with httpx.Client(base_url=url[0], timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=30)[1] == "" and server.returncode == 0


def test_32_clients_get_the_command_lines_results(client, cli, papers_workdir, samples, tmp_path):
    with (samples / "papers/docs.csv").open(encoding="utf-8") as file:
        texts = [row["text"][:60] for row in csv.DictReader(file)][:95] + ["??"]
    links = [[f"p{row + 1:03}"] if row % 2 == 0 else [] for row in range(96)]
    (tmp_path / "new.jsonl").write_text("\n".join(json.dumps({"id": i, "text": text}) for i, text in enumerate(texts)))
    (tmp_path / "links.csv").write_text(
        "source,target\n" + "".join(f"{i},{to[0]}\n" for i, to in enumerate(links) if to)
    )
    options = "--workdir", papers_workdir, "--links", tmp_path / "links.csv", "--top-k", 3
    expected = list(csv.DictReader(io.StringIO(cli("classify", tmp_path / "new.jsonl", *options).stdout)))

    def ask(start):
        query = {"texts": texts[start : start + 3], "links": links[start : start + 3], "top_k": 3}
        explained = client.post("/explain", json={"text": texts[start], "links": links[start]}).json()
        results = client.post("/classify", json=query).json()["results"]
        assert explained["predicted"] == results[0]["predicted"]
        return results

    with ThreadPoolExecutor(32) as pool:
        results = [result for some in pool.map(ask, range(0, 96, 3)) for result in some]
    for result, row in zip(results, expected, strict=True):
        assert result.pop("confidence") == pytest.approx(float(row["confidence"]), abs=1e-3)
        assert result == {name: row[name] for name in ("predicted", "review", "keywords", "alternatives")}


def test_explain_is_the_commands(client, cli, papers_workdir):
    expected = cli("explain", "packet routing", "--link", "p001", "--workdir", papers_workdir, "--json").stdout
    assert client.post("/explain", json={"text": "packet routing", "links": ["p001"]}).json() == json.loads(expected)


def test_health_and_openapi(client):
    assert client.get("/health").json()["classes"] == ["databases", "language", "networking", "vision"]
    assert client.get("/openapi.json").json()["paths"].keys() == {"/classify", "/explain", "/health"}
    assert client.get("/docs").status_code == 200
    assert client.post("/classify", json={"texts": []}).json() == {"results": []}


BAD = [
    ("/classify", b'{"texts": [', 400, "not valid JSON"),
    ("/classify", b'{"texts": ["\xff"]}', 400, "parsing"),
    ("/classify", b"[" * 50_000, 400, "not valid JSON"),
    ("/classify", b"", 422, "required"),
    ("/classify", b"[]", 422, "body"),
    ("/classify", b'{"texts": "one"}', 422, "list"),
    ("/classify", b'{"texts": ["a", NaN]}', 422, "texts.1"),
    ("/classify", b'{"texts": ["\\ud800"]}', 422, "unicode"),
    ("/classify", b'{"texts": [], "\\ud800": 1}', 422, "unicode"),
    ("/classify", b'{"texts": ["a"], "top_k": Infinity}', 422, "top_k"),
    ("/classify", b'{"texts": ["a"], "links": []}', 422, "lists of links"),
    ("/classify", b'{"texts": ["a"], "links": [["nowhere"]]}', 422, "nowhere"),
    ("/classify", json.dumps({"texts": ["a"] * 51}).encode(), 413, "limit is 50"),
    ("/classify", b" " * 100_001, 413, "100,000 bytes"),
    ("/explain", b'{"text": 3}', 422, "string"),
    ("/explain", b'{"text": "a", "links": ["nowhere"]}', 422, "nowhere"),
]


@pytest.mark.parametrize(("path", "body", "status", "reason"), BAD, ids=range(len(BAD)))
def test_bad_input_gets_a_reason(client, path, body, status, reason):
    response = client.post(path, content=body, headers=JSON)
    assert response.status_code == status and reason in response.json()["detail"]


def test_a_chunked_body_is_capped_and_json_is_required(client):
    assert client.post("/classify", content=(b" " * 1_000 for _ in range(200)), headers=JSON).status_code == 413
    assert client.post("/classify", content=iter([b'{"texts"', b': ["a"]}']), headers=JSON).status_code == 200
    assert client.post("/classify", content=b'{"texts": []}').status_code == 415


def test_only_its_own_names_are_answered(client):
    statuses = {
        "localhost:80": 200,
        "[::1]": 200,
        "Proxy.test": 200,
        "other.test": 400,
        "localhost.test": 400,
        "[": 400,
    }
    assert {host: client.get("/health", headers={"Host": host}).status_code for host in statuses} == statuses


def test_a_port_in_use_is_named(client, cli, papers_workdir):
    result = cli("serve", "--workdir", papers_workdir, "--port", client.base_url.port, check=False)
    assert result.returncode == 1 and f"Port {client.base_url.port} is in use" in result.stderr


def test_a_long_text_gets_the_same_answer_from_another_process(client, papers_workdir):
    text = "packet routing " * 4_000
    answer = client.post("/explain", json={"text": text}).json()
    assert answer == asdict(Project(papers_workdir).explain(text))
    assert "nowhere" in client.post("/explain", json={"text": text, "links": ["nowhere"]}).json()["detail"]


def test_its_pages_work_offline(client, browser):
    with browser.new_context(locale="zh-CN") as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(str(client.base_url))
        page.fill("textarea", "<b>packet</b> routing")
        page.get_by_role("button", name="分类").click()
        assert page.inner_text("h2") == "networking"
        page.get_by_role("link", name="接口文档").click()
        page.get_by_role("button", name="发送").last.click()
        assert json.loads(page.inner_text("pre:not(:empty)"))["status"] == "ok"
        assert all(url.startswith(str(client.base_url)) for url in asked)


def test_a_failure_is_logged(papers_workdir):
    broken = "import textgraph, textgraph.cli as c; textgraph.Project.predict = lambda *_: 1 / 0; c.main()"
    command = [sys.executable, "-c", broken, "serve", "--workdir", papers_workdir, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            response = httpx.post(f"{url}/classify", json={"texts": ["a"]}, trust_env=False, timeout=60)
        finally:
            server.send_signal(signal.SIGINT)
        assert response.status_code == 500 and "ZeroDivisionError" in server.communicate(timeout=30)[1]
