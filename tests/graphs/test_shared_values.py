import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.toy_corpora import topical
from textgraph import Project
from textgraph.graphs.shared_values import SharedValues

RANDOM, CLASSES = np.random.default_rng(0), np.arange(900) % 3


def test_edges_are_the_cosines_of_scikit_learns_tfidf():
    rows = [[f"by: {value}" for value in RANDOM.choice(40, RANDOM.integers(3), replace=False)] for _ in range(60)]
    fitted, edges = SharedValues.fit(rows[:50])
    vectors = TfidfVectorizer(analyzer=list).fit(rows[:50]).transform(rows)
    cosines = (vectors @ vectors[:50].T).toarray() * (1 - np.eye(60, 50))
    np.testing.assert_allclose(np.vstack([edges.toarray(), fitted.connect(rows[50:]).toarray()]), cosines, atol=1e-6)


def test_a_value_that_half_the_corpus_has_links_nothing():
    assert not SharedValues.fit([["city: here"] * (row % 2) for row in range(400)])[1].nnz


def table(seed):
    """Texts say little, and each sender, a phone number, writes of one class."""
    senders = 3 * np.random.default_rng(seed).integers(60, size=900) + CLASSES
    texts, phones = topical(CLASSES, seed, words=900, own=1), [f"138001{sender:05}" for sender in senders]
    return pd.DataFrame({"text": texts, "label": CLASSES.astype(str), "sender": phones})


def test_a_link_column_helps_where_new_rows_have_it_and_is_named(tmp_path):
    project, new = Project(tmp_path), table(1)
    project.build(table(0), link_column="sender")
    assert "Without their links" in project.train("fast")
    project = Project(tmp_path)
    with_it, without = (project.evaluate(rows).accuracy for rows in (new, new[["text", "label"]]))
    text_alone = Project(None)
    text_alone.build(table(0))
    text_alone.train("fast")
    assert with_it > 95 and without > text_alone.evaluate(new).accuracy - 5
    found = project.explain(new.text[0], values={"sender": new.sender[0]})
    assert f"sender: {new.sender[0]}" in found.neighbours[0].graphs
    assert b"138001" not in project.folder.model_file("fast").read_bytes()
