import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

from tests.toy_corpora import topical
from textgraph import Project, TextGraphClassifier
from textgraph.models.review import UNLIKE_LABELLED
from textgraph.text.spelling import spell

CLASSES, ROWS = np.arange(1_001) % 4, 1_001
NEW = topical(CLASSES[:200], 1, words=30)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The last class has no labels, and two texts have a rare word."""
    texts = [f"{text} {'zyzzyva' * (row < 2)}" for row, text in enumerate(topical(CLASSES, words=30))]
    labels = [f"c{number}" if number < 3 and row < 200 else "" for row, number in enumerate(CLASSES)]
    project, path = Project(None), tmp_path_factory.mktemp("export") / "small.safetensors"
    project.build(pd.DataFrame({"id": [f"ticket-{row}" for row in range(ROWS)], "text": texts, "label": labels}))
    project.train("fast")
    project.export(path)
    return project, path


def test_it_answers_and_doubts_as_the_full_model_does(exported):
    project, path = exported
    full, small, known = project.predict(NEW), TextGraphClassifier.load(path).classify(NEW), CLASSES[:200] < 3
    assert np.mean((np.array(full.labels) == small.labels)[known]) > 0.98
    assert np.abs(full.confidence - small.confidence).mean() < 0.03
    assert np.mean(np.array(small.review)[~known] == UNLIKE_LABELLED) > 0.9
    assert Project(None, path).explain(NEW[0]).words


def test_it_holds_nothing_about_a_row_and_no_rare_word(exported):
    arrays = load_file(exported[1]).values()
    assert b"ticket-" not in exported[1].read_bytes() and not any(
        {ROWS, ROWS + 1} & set(array.shape) for array in arrays
    )
    hashes = np.concatenate([array for array in arrays if array.dtype == np.uint64])
    assert np.isin(spell([NEW[0].split()[0], "zyzzyva"]).whole, hashes).tolist() == [True, False]


def test_it_drops_the_users_own_words(tmp_path):
    texts = [f"{text} {'zyzzyva quokka' * (row < 2)} wombat" for row, text in enumerate(topical(CLASSES[:80]))]
    (corpus := tmp_path / "corpus").mkdir()
    pd.DataFrame({"text": texts, "label": [f"c{number}" for number in CLASSES[:80]]}).to_csv(
        corpus / "docs.csv", index=False
    )
    (corpus / "userdict.txt").write_text("zyzzyva\nwombat\n")
    (corpus / "stopwords.txt").write_text("quokka\n")
    project = Project(None)
    project.build(corpus)
    project.train("fast")
    project.export(tmp_path / "small.safetensors")
    stored = (tmp_path / "small.safetensors").read_bytes()
    assert [word in stored for word in (b"wombat", b"zyzzyva", b"quokka")] == [False] * 3
