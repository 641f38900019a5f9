from dataclasses import replace

import numpy as np
import pytest

from tests.toy_corpora import built, corpus_of, topical
from textgraph.core.run import Run
from textgraph.pipeline.build import BuildOptions, build
from textgraph.pipeline.summary import describe_build

TEXTS = topical([0, 1] * 10)


def test_new_labels_reuse_the_analysis():
    earlier = built(TEXTS)
    later = build(corpus_of(TEXTS, ["a", "b"] * 10), BuildOptions(), Run(), earlier)
    assert later.analysis is earlier.analysis and later.labels.cells() == ["a", "b"] * 10


@pytest.mark.parametrize(
    "change",
    [
        {"texts": [*TEXTS[:-1], "other"]},
        {"links": np.array([[0, 1]])},
        {"stopwords": ["x"]},
        {"userdict": [("x y", "")]},
    ],
    ids=lambda change: next(iter(change)),
)
def test_anything_else_is_analysed_again(change):
    earlier = built(TEXTS)
    assert build(replace(corpus_of(TEXTS), **change), BuildOptions(), Run(), earlier).analysis is not earlier.analysis


def test_the_summary_counts_what_was_found():
    texts = ["电梯坏了", "電梯壞了！", "电梯很慢", "zzqx", "垃圾"]
    lines = list(describe_build(built(texts, ["甲", "乙", "甲", "", "乙"], [(0, 4), (4, 0), (2, 2)])))
    assert lines[:5] == [
        "Rows: 5 (4 labelled, 1 unlabelled)",
        "Classes: 2 (乙 2, 甲 2)",
        "Repeated texts: 1 rows repeat an earlier one",
        "Conflicting labels: 1 repeated texts have different labels",
        "  id r0 is 甲, id r1 is 乙",
    ]
    assert "Graph links: 1 edges, 3 isolated nodes" in lines and "Graph knn: 3 edges, 2 isolated nodes" in lines
    assert lines[-1] == "Isolated in every graph: 1"


@pytest.mark.parametrize(
    "texts", [["！！"], ["的"], ["word"], ["", "a b"], ["same"] * 1200, [f"w{n}" for n in range(3)]]
)
def test_degenerate_corpora_give_finite_features(texts):
    features = built(texts).analysis.featurise(["topics", "lsa"]).nodes.features
    assert all(np.isfinite(matrix.sum()) and matrix.shape[0] == len(texts) for matrix in features.values())


def test_a_recurring_name_is_a_word_of_the_graphs_for_the_corpus_and_for_new_texts():
    analysis = built(["魅力之城油烟扰民", "投诉魅力之城", "万科魅力之城停水", "电梯很慢"]).analysis
    column = analysis.words.index("魅力之城")
    assert analysis.featurise([]).nodes.features["words"][:, [column]].nonzero()[0].tolist() == [0, 1, 2]
    assert analysis.stages.featurise(["我在魅力之城"], []).nodes.features["words"].indices.tolist() == [column]
