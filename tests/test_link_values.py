"""Link columns mean the same in a table, in the estimator and in a request to the server."""

import re

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient

from tests.toy_corpora import topical
from textgraph import Project, TextGraphClassifier, TextGraphError
from textgraph.web.served import Served
from textgraph.web.server import create_app

CLASSES = np.arange(600) % 3


def table(seed):
    """Texts say little, and each sender writes of one class."""
    senders = 3 * np.random.default_rng(seed).integers(40, size=len(CLASSES)) + CLASSES
    texts = topical(CLASSES, seed, words=600, own=1)
    return pd.DataFrame({"text": texts, "label": CLASSES.astype(str), "sender": [f"S{number}" for number in senders]})


KNOWN, NEW = table(0), table(1)


@pytest.fixture(scope="module")
def project():
    project = Project(None)
    project.build(KNOWN, link_column="sender")
    project.train("fast")
    return project


def test_the_estimator_gives_what_a_table_gets(project):
    expected = project.classify(NEW)
    estimator = TextGraphClassifier("fast").fit(KNOWN.text, KNOWN.label, values=KNOWN[["sender"]])
    for values in NEW[["sender"]], {"Sender": [[sender, None] for sender in NEW.sender]}:
        np.testing.assert_allclose(estimator.classify(NEW.text, values=values).confidence, expected.confidence)
    assert estimator.score(NEW.text, NEW.label, values=NEW[["sender"]]) > estimator.score(NEW.text, NEW.label) + 0.1
    explained = estimator.explain(NEW.text[0], values={"sender": NEW.sender[0]})
    assert f"sender: {NEW.sender[0].lower()}" in explained.neighbours[0].graphs


@pytest.mark.parametrize(
    ("values", "reason"),
    [({"town": ["a"]}, "no link column 'town'"), ({"sender": []}, "has 0 entries"), (["S1"], "dict of columns")],
)
def test_values_that_do_not_fit_are_refused(project, values, reason):
    with pytest.raises(TextGraphError, match=reason):
        project.predict(["a text"], values=values)


def test_the_server_gives_what_a_table_gets(project):
    expected, client = project.classify(NEW[:20]), TestClient(create_app(Served(project), 10**6, 100, None))
    query = {"texts": list(expected.text), "values": {"sender": list(expected.sender)}}
    results = client.post("/classify", json=query).json()["results"]
    assert [row["confidence"] for row in results] == pytest.approx(list(expected.confidence))
    explained = client.post("/explain", json={"text": NEW.text[0], "values": {"sender": NEW.sender[0]}}).json()
    assert explained["confidence"] == pytest.approx(expected.confidence[0], abs=1e-4)
    assert client.get("/health").json()["link_columns"] == ["sender"]
    assert client.post("/classify", json=query | {"values": {"sender": ["S1"]}}).status_code == 422


@pytest.mark.parametrize("model", ["fast", "dgat"])
def test_a_column_that_gives_the_label_away_does_not_flatter_rows_that_lack_it(model):
    def rows(count, seed):
        classes = np.arange(count) % 3
        texts = topical(classes, seed, words=600, own=2, shared=6)
        return pd.DataFrame({"text": texts, "label": classes.astype(str), "desk": np.arange(count) % 60})

    (project := Project(None)).build(rows(1_500, 0), link_column="desk")
    printed = float(re.search(r"Without their links, .* accuracy of ([\d.]+)", project.train(model))[1])
    new = rows(900, 1)
    linked, bare = project.classify(new), project.classify(new[["text", "label"]])
    right = bare.predicted == bare.label
    assert (linked.review == "").mean() > 0.9 and printed == pytest.approx(100 * right.mean(), abs=7) and printed < 95
    assert (bare.review == "").mean() > 0.2 and right[bare.review == ""].mean() > 0.93
