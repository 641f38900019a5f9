import csv
import io
import json
import random
import shutil

import numpy as np
import pytest

from textgraph import TextGraphClassifier, TextGraphError
from textgraph.analysis.explain import Explainer
from textgraph.analysis.known import corpus_texts
from textgraph.storage.workdir import Workdir

TEXT = "5号楼电梯坏了，麻烦找人来维修"
ENGLISH = "packet routing improves query latency across congested links"


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def log_odds(chances, column):
    return np.log(chances[:, column] / np.delete(chances, column, 1).sum(1))


@pytest.fixture(scope="module", params=["dgat", "linear", "gcn"])
def papers(request, samples):
    rows, links = read(samples / "papers/docs.csv"), read(samples / "papers/links.csv")
    texts, labels, ids = ([row[column] for row in rows] for column in ("text", "label", "id"))
    pairs = [(link["source"], link["target"]) for link in links]
    return TextGraphClassifier(request.param).fit(texts, labels, ids=ids, links=pairs)


def test_the_command_agrees_with_classify_and_quotes_the_corpus(cli, qingdao_workdir, samples, tmp_path):
    (tmp_path / "new.csv").write_text(f"text\n{TEXT}\n", "utf-8")
    output = cli("classify", tmp_path / "new.csv", "--workdir", qingdao_workdir, "--top-k", 4).stdout
    [row] = csv.DictReader(io.StringIO(output))
    found = json.loads(cli("explain", TEXT, "--workdir", qingdao_workdir, "--json").stdout)
    assert (found["predicted"], found["review"]) == (row["predicted"], row["review"])
    assert found["confidence"] == pytest.approx(float(row["confidence"]), abs=1e-3)
    assert "|".join(other["label"] for other in found["runners_up"]) == row["alternatives"]
    corpus = {row["id"]: (row["text"], row["label"]) for row in read(samples / "qingdao/docs.csv")}
    assert found["neighbours"]
    assert all(corpus[row["id"]] == (row["text"], row["label"]) for row in found["neighbours"])


def test_without_a_build_neighbours_have_ids_and_labels(cli, qingdao_workdir, tmp_path):
    shutil.copy(Workdir(qingdao_workdir).model_file("dgat"), tmp_path)
    (tmp_path / "one.md").write_text(TEXT, "utf-8")
    result = cli("explain", "--file", tmp_path / "one.md", "--workdir", tmp_path)
    assert "Label: 维修" in result.stdout and "[维修]" in result.stdout and "not shown" in result.stderr


def test_a_changed_text_is_never_quoted(qingdao_workdir):
    model, build = Workdir(qingdao_workdir).load_model(), Workdir(qingdao_workdir).load_build()
    changed = Explainer(model)(TEXT).neighbours[0].id
    build.digests[build.ids.index(changed)] ^= np.uint64(1)
    first, *others = Explainer(model, corpus_texts(model, build))(TEXT).neighbours
    assert first.text is None and all(row.text for row in others)


def test_a_words_effect_is_what_deleting_it_costs(papers):
    found = papers.explain(ENGLISH, links=["p001"])
    assert found.words and sum(channel.share for channel in found.channels) == pytest.approx(1)
    for word in found.words + found.words_against:
        chances = papers.predict_proba([ENGLISH, ENGLISH.replace(word.word, "")], links=[["p001"]] * 2)
        whole, without = log_odds(chances, list(papers.classes_).index(found.predicted))
        assert word.effect == pytest.approx(whole - without, abs=1e-3)


def test_linked_rows_are_named_and_matter(papers):
    links = ["p001", "p002", "p003"]
    found = papers.explain("a new method", links=links)
    if papers.model == "linear":
        assert not found.neighbours and [channel.name for channel in found.channels] == ["text"]
        return
    named = {row.id for row in found.neighbours}
    assert found.predicted == "databases" and named & set(links)
    chances = papers.predict_proba(["a new method"] * 2, links=[links, sorted(set(links) - named)])
    assert chances[0, 0] > chances[1, 0]


def test_no_evidence_and_unknown_links(papers):
    found = papers.explain("？？")
    assert (found.predicted, found.confidence, found.words) == ("", 0, []) and "no evidence" in found.review
    with pytest.raises(TextGraphError, match="'nowhere'"):
        papers.explain(ENGLISH, links=["nowhere"])


def test_a_very_long_text_has_only_its_likeliest_words_tried(qingdao_workdir, samples):
    texts = [row["text"] for row in read(samples / "qingdao/docs.csv") if row["label"] == "口罩"]
    text = "。".join(random.Random(0).choices(texts, k=30_000))[:300_000]
    found = Explainer(Workdir(qingdao_workdir).load_model())(text)
    assert len(text) == 300_000 and found.predicted == "口罩" and found.words_untried > 100
    assert "口罩" in [word.word for word in found.words]


def test_it_needs_one_text(cli, samples):
    assert "either a text" in cli("explain", check=False).stderr
    assert "exactly one" in cli("explain", "--file", samples / "papers/docs.csv", check=False).stderr
