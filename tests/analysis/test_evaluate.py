import csv
import io
import json

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from textgraph import TextGraphClassifier


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def assert_matches_sklearn(found, truth, predicted):
    truth, predicted = ([cell.split("|") if cell else [] for cell in cells] for cells in (truth, predicted))
    binarizer = MultiLabelBinarizer().fit(truth + predicted)
    truth, predicted = binarizer.transform(truth), binarizer.transform(predicted)
    assert found["accuracy"] == pytest.approx(100 * accuracy_score(truth, predicted))
    assert found["micro_f1"] == pytest.approx(100 * f1_score(truth, predicted, average="micro"))
    *scores, support = precision_recall_fscore_support(truth, predicted, zero_division=0)
    assert found["macro_f1"] == pytest.approx(100 * scores[2][support > 0].mean())
    classes = sorted(found["classes"], key=lambda row: row["label"])
    assert [(row["label"], row["support"]) for row in classes] == list(zip(binarizer.classes_, support, strict=True))
    ours = [[row[name] for row in classes] for name in ("precision", "recall", "f1")]
    np.testing.assert_allclose(ours, 100 * np.array(scores))


def test_scores_with_links_odd_spellings_and_unknown_labels(cli, papers_workdir, tmp_path):
    rows = [
        ("a", "SQL query optimisation", "DataBases"),
        ("b", "packet routing", "ｎｅｔｗｏｒｋｉｎｇ"),
        ("c", "image segmentation", "language"),
        ("d", "protein folding in images", "Biology"),
        ("e", "??", "vision"),
        ("f", "!!", "databases"),
        ("g", "unlabelled words", ""),
    ]
    file = write(tmp_path / "test.csv", [("id", "text", "truth"), *rows])
    links = write(tmp_path / "links.csv", [("source", "target"), ("f", "p001"), ("f", "p002")])
    options = file, "--workdir", papers_workdir, "--links", links
    predicted = [row["predicted"] for row in csv.DictReader(io.StringIO(cli("classify", *options).stdout))]
    found = json.loads(cli("evaluate", *options, "--label-column", "truth", "--json").stdout)
    truth = ["databases", "networking", "language", "Biology", "vision", "databases"]
    assert_matches_sklearn(found, truth, predicted[:-1])
    assert (found["rows"], found["unlabelled"], found["no_evidence"], found["seen_in_training"]) == (6, 1, 1, 0)
    assert found["unknown_labels"] == {"Biology": 1}
    refused = cli("evaluate", *options, check=False)
    assert refused.returncode == 1 and "--label-column" in refused.stderr and "truth" in refused.stderr


def test_several_labels_a_row(cli, tmp_path):
    cells = {"rain cloud": "wet", "sun heat": "hot", "rain cloud sun heat": "hot|wet", "snow ice": "cold"}
    texts = [f"{text} day{number}" for number in range(8) for text in cells]
    fitted = TextGraphClassifier().fit(texts, [*cells.values()] * 8)
    fitted.save(tmp_path / "work")
    new, truth = ["rain cloud sun heat", "rain", "snow", texts[1]], ["wet|hot", "wet|cold", "cold", "hot"]
    file = write(tmp_path / "test.csv", [("text", "label"), *zip(new, truth, strict=True)])
    found = json.loads(cli("evaluate", file, "--workdir", tmp_path / "work", "--json").stdout)
    assert_matches_sklearn(found, truth, list(fitted.predict(new)))
    assert found["seen_in_training"] == 1 and fitted.score(new, truth) == found["accuracy"] / 100 == 0.75
    assert fitted.explain(new[0]).predicted == "hot|wet" and fitted.explain(new[0]).words


def test_a_folder_is_labelled_by_its_subfolders(cli, papers_workdir, tmp_path):
    for label, text in {"databases": "SQL query optimisation", "cooking": "packet routing"}.items():
        (tmp_path / label).mkdir()
        (tmp_path / label / "one.txt").write_text(text)
    output = cli("evaluate", tmp_path, "--workdir", papers_workdir).stdout
    assert "accuracy 50.0" in output and "never saw these labels: cooking (1)" in output
