import csv
import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer

from tests.toy_corpora import topical
from textgraph import TextGraphClassifier, TextGraphError

NEW = ["SQL query optimisation", "packet routing", "image segmentation", "??"]
TOY = [f"{words} day{number}" for number in range(6) for words in ("rain cloud", "sun heat", "snow ice")]


@pytest.fixture(scope="module")
def papers(samples):
    return pd.read_csv(samples / "papers/docs.csv")


@pytest.fixture(scope="module")
def fitted(papers, samples):
    links = pd.read_csv(samples / "papers/links.csv")
    return TextGraphClassifier().fit(papers.text, papers.label, ids=papers.id, links=links)


def test_it_learns_what_the_command_line_does(fitted, papers_workdir):
    loaded = TextGraphClassifier.load(papers_workdir)
    np.testing.assert_allclose(fitted.predict_proba(NEW), loaded.predict_proba(NEW), atol=1e-5)
    assert list(fitted.predict(NEW[:3])) == ["databases", "networking", "vision"]
    assert loaded.get_params() == fitted.get_params() and loaded.graphs().keys() == fitted.graphs().keys()


@pytest.mark.parametrize(("name", "option"), [("model.safetensors", "--model"), ("work", "--workdir")])
def test_the_command_line_opens_what_it_saves(fitted, cli, tmp_path, name, option):
    fitted.save(tmp_path / name)
    (tmp_path / "new.csv").write_text("\n".join(["text", *NEW]))
    result = cli("classify", "new.csv", option, name, cwd=tmp_path)
    rows, ours = list(csv.DictReader(io.StringIO(result.stdout))), fitted.classify(NEW)
    assert [row["predicted"] for row in rows] == ours.labels and "earlier build" not in result.stderr
    np.testing.assert_allclose([float(row["confidence"]) for row in rows], ours.confidence, atol=1e-3)
    np.testing.assert_array_equal(TextGraphClassifier.load(tmp_path / name).predict_proba(NEW), ours.probabilities)


def test_clone_and_pickle(fitted):
    np.testing.assert_array_equal(fitted.predict_proba(NEW), pickle.loads(pickle.dumps(fitted)).predict_proba(NEW))
    with pytest.raises(NotFittedError):
        clone(fitted).predict(NEW)


def test_no_evidence_still_gets_a_class(fitted):
    assert fitted.classify(["??", None]).labels == ["", ""] and fitted.predict(["??"])[0] in fitted.classes_
    assert fitted.predict(["??"], links=[["p001", "p002"]])[0] == "databases"
    assert fitted.predict([]).shape == (0,) and fitted.predict_proba([]).shape == (0, 4)


@pytest.mark.parametrize("labels", [[10, 2, -1], [10.0, 2.0, np.nan], [True, False, None], ["10", "2", pd.NA]])
def test_labels_keep_their_type_and_order(labels, tmp_path, capfd):
    TextGraphClassifier().fit(np.array(TOY), labels * 6).save(tmp_path)
    loaded, expected = TextGraphClassifier.load(tmp_path), sorted(label for label in labels if not pd.isna(label))
    assert repr(loaded.classes_.tolist()) == repr(expected)
    assert accuracy_score(labels[:2], loaded.predict(TOY[:2])) == loaded.score(TOY[:2], labels[:2]) == 1
    assert list(loaded.classes_[loaded.predict_proba(TOY[:2]).argmax(1)]) == labels[:2]
    assert capfd.readouterr() == ("", "")


def test_cross_validation(papers):
    labelled = papers.dropna()
    scores = cross_val_score(TextGraphClassifier("linear"), labelled.text, labelled.label, cv=2, scoring="f1_macro")
    assert scores.mean() > 0.5


def test_a_search_with_unlabelled_rows():
    labels, folds = ["wet", "hot", "cold"] * 5 + [None] * 3, KFold(2, shuffle=True, random_state=0)
    grid = {"changes": [None, {"graph.knn.neighbours": np.int64(2), "graphs": ["knn"]}]}
    search = GridSearchCV(TextGraphClassifier(), grid, cv=folds, error_score="raise").fit(TOY, labels)
    assert search.best_score_ > 0.9 and list(search.predict(["snow"])) == ["cold"]


def test_a_changed_recipe_survives_saving(tmp_path):
    labels = ["wet", "hot", "cold"] * 6
    changed = TextGraphClassifier(changes={"graph.knn.neighbours": 1}).fit(TOY, labels)
    changed.save(tmp_path)
    again = clone(TextGraphClassifier.load(tmp_path)).fit(TOY, labels)
    np.testing.assert_array_equal(again.predict_proba(TOY), changed.predict_proba(TOY))
    assert again.graphs()["knn"].num_edges <= 2 * len(TOY)


def test_graphs_are_pyg_data(fitted, papers, samples):
    data = fitted.graphs()["links"]
    assert data.validate() and data.is_undirected() and len(data.x) == len(papers)
    pairs = {frozenset(papers.id[ends]) for ends in data.edge_index.T.tolist()}
    assert pairs == set(map(frozenset, pd.read_csv(samples / "papers/links.csv").values))
    assert list(fitted.classes_[data.y[data.train_mask].numpy()]) == list(papers.label.dropna())


def test_many_texts_keep_their_order_and_links(fitted):
    links = [[], [], [], ["p001"]]
    many = fitted.predict_proba(NEW * 2_100, links=links * 2_100)
    np.testing.assert_allclose(many, np.tile(fitted.predict_proba(NEW, links=links), (2_100, 1)), atol=1e-5)


@pytest.mark.parametrize(
    ("texts", "labels", "more", "reason"),
    [
        ("rain", "abab", {}, "not one string"),
        (pd.DataFrame({"text": ["a", "b"]}), ["a", "b"], {}, "1-D"),
        (["rain", 3], ["a", "b"], {}, "row 1"),
        (["rain", "sun"], ["a"], {}, "one for each"),
        (["rain", "sun"], [{"a": 1}, "b"], {}, "row 0 has a dict"),
        (["rain", "sun"], np.array([[2, 0], [0, 1]]), {}, "only 0 and 1"),
        (["rain", "sun"], [None, None], {}, "no labels"),
        (["rain", "sun"], ["a", "b"], {"ids": [1, 1]}, "both have the id"),
        (["rain", "sun"], ["a", "b"], {"links": [(0, 2)]}, "no row has that id"),
        (["rain", "sun"], ["a", "b"], {"links": [0, 1]}, "pairs"),
    ],
)
def test_bad_input_is_named(texts, labels, more, reason):
    with pytest.raises(TextGraphError, match=reason):
        TextGraphClassifier().fit(texts, labels, **more)


SETS = {"rain cloud": ["wet"], "sun heat": ["hot"], "rain cloud sun heat": ["hot", "wet"], "snow ice": ["cold"]}
SET_TEXTS, SET_LABELS = [f"{text} day{number}" for number in range(8) for text in SETS], [*SETS.values()] * 8


def test_lists_of_labels_come_back_as_lists():
    fitted = TextGraphClassifier().fit([*SET_TEXTS, "rain"], [*SET_LABELS, []])
    assert fitted.predict(list(SETS)).tolist() == list(SETS.values()) and fitted.score(SET_TEXTS, SET_LABELS) == 1


@pytest.mark.parametrize("named", [False, True])
def test_an_indicator_matrix_comes_back_as_one_with_its_empty_column(named, tmp_path):
    classes = ["wet", "never", "hot", "cold"]
    y = MultiLabelBinarizer(classes=classes).fit_transform(SET_LABELS)
    TextGraphClassifier().fit(SET_TEXTS, pd.DataFrame(y, columns=classes) if named else y).save(tmp_path)
    loaded = TextGraphClassifier.load(tmp_path)
    assert loaded.classes_.tolist() == (classes if named else [0, 1, 2, 3])
    assert accuracy_score(y, loaded.predict(SET_TEXTS)) == loaded.score(SET_TEXTS, y) == 1
    assert ((loaded.predict_proba(SET_TEXTS) > 0.5) == y).all()


def test_its_vectors_feed_another_estimator():
    pipeline = make_pipeline(TextGraphClassifier(), KNeighborsClassifier(1)).fit(TOY, ["wet", "hot", "cold"] * 6)
    assert list(pipeline.predict(["heat", "ice"])) == ["hot", "cold"]
    np.testing.assert_array_equal(pipeline[0].transform(TOY)[3:4], pipeline[0].transform(TOY[3:4]))


def test_its_results_make_a_data_frame(fitted):
    frame = pd.DataFrame(fitted.classify(NEW))
    assert list(frame) == ["predicted", "confidence", "review", "keywords"]
    assert frame.predicted.tolist() == ["databases", "networking", "vision", ""]


def test_a_one_column_y_is_labels_and_transform_names_its_columns():
    frame = pd.DataFrame({"text": topical(np.arange(40) % 2), "label": [0, 1] * 20})
    estimator = TextGraphClassifier("fast").fit(frame.text, frame[["label"]])
    assert estimator.predict(frame.text).tolist() == frame.label.tolist()
    table = estimator.set_output(transform="pandas").transform(frame.text)
    assert list(table.columns[-2:]) == ["probability_0", "probability_1"] and "topics_0" in table
