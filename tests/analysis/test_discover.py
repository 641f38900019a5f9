import json
from datetime import date, timedelta

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from scipy.stats import fisher_exact
from sklearn.metrics import adjusted_mutual_info_score

from tests.toy_corpora import built, topical
from textgraph.analysis.discover import LEVELS, discover
from textgraph.analysis.discover.clusters import Clusters, membership
from textgraph.analysis.discover.louvain import louvain
from textgraph.analysis.discover.signals import rising, short_of_labels
from textgraph.core.dates import Dates
from textgraph.core.errors import TextGraphError

CHINESE = {
    "places": ["星光之城", "翠澜湾", "梧桐雅苑", "听涛花园"],
    "problems": {
        "搅拌站": ["{}附近的搅拌站噪音扰民", "投诉{}旁边搅拌站粉尘和噪音", "{}的搅拌站夜里噪音很大"],
        "电梯": ["{}的电梯故障没人维修", "反映{}电梯经常故障困人", "{}电梯故障，维修太慢"],
    },
    "tails": ["", "，请尽快处理", "，已经半年了", "，盼回复"],
}
ENGLISH = {
    "places": ["Maple Court", "Harbour Point", "Linden Gardens", "Orchard Rise"],
    "problems": {
        "concrete plant": ["The concrete plant by {} makes noise and dust", "Noise from the concrete plant at {}"],
        "broken lift": ["A broken lift at {} traps residents", "Residents of {} still have a broken lift"],
    },
    "tails": ["", ", please help", " again today", " since spring", ", urgent"],
}


def complaints(language):
    """Every problem at every place, in several wordings, with the place and the problem of each."""
    return zip(
        *(
            (wording.format(place) + tail, (place, problem))
            for place in language["places"]
            for problem, wordings in language["problems"].items()
            for wording in wordings
            for tail in language["tails"]
        ),
        strict=True,
    )


def discovered(texts, level="incidents", **options):
    return discover(built(texts).analysis, texts, level, **options)


@pytest.fixture(scope="module")
def three_topics():
    classes = np.repeat(np.arange(3), [120, 80, 40])
    texts = topical(classes, words=8, own=5, shared=1)
    return built(texts).analysis, texts, classes


@pytest.mark.parametrize("language", [CHINESE, ENGLISH])
def test_an_incident_is_one_problem_at_one_place_and_is_named_for_both(language):
    texts, matters = complaints(language)
    found = discovered([*texts, *topical(np.arange(200) % 40)])
    for matter in set(matters):
        rows = [row for row, other in enumerate(matters) if other == matter]
        group = found.groups[found.ranks[rows[0]] - 1]
        assert np.flatnonzero(found.ranks == group.rank).tolist() == rows
        assert matter[0] in group.name and matter[1] in group.name


@pytest.mark.parametrize("level", LEVELS)
def test_planted_topics_come_back_largest_first_and_the_same_each_time(three_topics, level):
    analysis, texts, classes = three_topics
    found = discover(analysis, texts, level, seed=3)
    assert adjusted_mutual_info_score(classes, found.ranks) > 0.9
    assert [group.count for group in found.groups] == sorted(np.bincount(found.ranks)[1:], reverse=True)
    assert all(found.ranks[row] == group.rank for group in found.groups for row in group.example_rows)
    assert found.summary() == discover(analysis, texts, level, seed=3).summary()


@pytest.mark.parametrize("level", LEVELS)
def test_repeats_join_their_text_and_strangers_join_nothing(three_topics, level):
    _, texts, classes = three_topics
    found = discovered([*texts, *[texts[-1]] * 300, "口罩发放", "", "", "", "!!!"], level)
    assert found.groups[0].count >= 330 and set(found.ranks[240:540]) == {1}
    assert adjusted_mutual_info_score(classes, found.ranks[:240]) > 0.9
    assert [cells[-5:] for cells in found.cells()] == [[None] * 5, [""] * 5]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("texts", "counts"),
    [(["路灯不亮"], []), (["路灯不亮", "water leak"], []), (["路灯不亮"] * 5, [5]), (["a", "?", "the", "电梯"], [])],
)
def test_tiny_corpora(texts, counts, level):
    found = discovered(
        texts, level, dates=Dates("日期", np.full(len(texts), 19_727), []), classes=[("甲",)] * len(texts)
    )
    assert [group.count for group in found.groups] == counts
    assert all(group.name == "路灯不亮" for group in found.groups)
    assert next(found.lines()).startswith("Groups: 1" if counts else "No groups")


def test_copies_that_differ_in_a_number_are_one_incident(three_topics):
    found = discovered([*(f"工单{number}：小区停水了请处理" for number in range(1000, 3000)), *three_topics[1]])
    assert found.groups[0].count == 2000 and "停水" in found.groups[0].name


def test_an_unknown_level_is_refused(three_topics):
    with pytest.raises(TextGraphError, match="incidents or themes"):
        discover(*three_topics[:2], "topics")


def test_votes_dates_and_classes_describe_and_rank_the_groups(three_topics):
    analysis, texts, classes = three_topics
    days = [date(2024, 1, 1) + timedelta(360 if number == 2 else row * 7 % 365) for row, number in enumerate(classes)]
    dates = Dates("留言时间", np.array(days, "datetime64[D]").view(np.int64), [])
    labels = [[("甲",), ("乙", "甲"), ()][number] for number in classes]
    found = discover(analysis, texts, "themes", classes=labels, dates=dates, votes={"点赞数": 1000 * (classes == 2)})
    facts = [(group.count, group.votes["点赞数"], group.rising, group.uncovered) for group in found.groups]
    assert facts == [(40, 40_000, True, True), (120, 0, False, False), (80, 0, False, False)]
    assert found.groups[2].classes == {"甲": 80, "乙": 80}
    lines = list(found.lines(top=1))
    assert lines[3].endswith("[no known class]  [rising]") and lines[4] == "   40 texts; 2024-12-26; 点赞数 40,000"
    assert len(json.loads(json.dumps(found.summary(top=2)))["groups"]) == 2


def test_a_models_chances_decide_what_is_uncovered_and_without_labels_nothing_is_said(three_topics):
    analysis, texts, classes = three_topics
    chances = np.array([0.1, 0.9, 0.4])[classes]
    found = discover(analysis, texts, "themes", classes=[("甲",)] * len(texts), uncovered=chances)
    assert [group.uncovered for group in found.groups] == [False, True, False]
    assert {group.uncovered for group in discover(analysis, texts, classes=[()] * len(texts)).groups} == {None}


def test_a_group_too_small_to_expect_a_label_is_not_judged():
    groups, rows = np.repeat([0, 1, 2], [800, 195, 5]), np.arange(1000)
    assert short_of_labels(groups, (rows % 10 == 0) & (rows < 800)) == [False, True, None]


@pytest.mark.parametrize("resolution", [1, 4])
def test_louvain_reaches_the_modularity_that_networkx_does(resolution):
    for seed in range(3):
        graph = nx.random_partition_graph([60, 40, 30, 20, 10], 0.3, 0.03, seed=seed)
        found = louvain(nx.to_scipy_sparse_array(graph, sorted(graph)), resolution, np.random.default_rng(seed))
        ours = [set(np.flatnonzero(found == number).tolist()) for number in set(found)]
        theirs = nx.community.louvain_communities(graph, resolution=resolution, seed=seed)
        scores = [nx.community.modularity(graph, parts, resolution=resolution) for parts in (ours, theirs)]
        assert scores[0] > scores[1] - 0.01


def test_a_mean_over_an_edge_is_the_mean_over_all_pairs_of_rows():
    random = np.random.default_rng(0)
    left, right = (csr_array(random_array((30, 12), density=0.3, rng=random)) for _ in range(2))
    groups = np.arange(30) % 4
    clusters = Clusters(np.ones(30), {"left": left, "right": right}).merged(membership(groups))
    pairs = (left @ right.T).toarray()
    expected = [pairs[groups == a][:, groups == b].mean() for a in range(4) for b in range(4)]
    assert clusters.mean(csr_array(np.ones((4, 4))), "left", "right") == pytest.approx(expected, 1e-5)


def as_days(numbers):
    return np.datetime64("2024-01-01") + np.asarray(numbers).astype("timedelta64[D]")


def test_noise_seldom_rises_though_the_whole_corpus_grows():
    random = np.random.default_rng(0)
    draws = ((random.integers(-1, 100, 2000), as_days(random.power(4, 2000) * 365)) for _ in range(100))
    assert sum(rising(groups, days, np.arange(2000)).any() for groups, days in draws) <= 5


@pytest.mark.parametrize(
    ("days", "repeated", "expected"),
    [
        (range(355, 365), False, True),
        (range(275, 285), False, False),  # over by now
        (range(0, 365, 37), False, False),
        ([364] * 10, True, False),  # one text, sent ten times
    ],
)
def test_only_a_recent_burst_of_different_texts_rises(days, repeated, expected):
    groups, days = np.repeat([-1, 0], [730, 10]), as_days([*range(365), *range(365), *days])
    assert rising(groups, days, np.arange(740).clip(max=730 if repeated else None)).tolist() == [expected]
    if expected:
        assert fisher_exact([[10, 0], [20, 710]], "greater").pvalue < 0.001
