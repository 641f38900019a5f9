"""From a build to its groups: cluster the distinct texts, rank the clusters, and describe each."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from textgraph.analysis.discover.clusters import membership, products
from textgraph.analysis.discover.incidents import find_incidents
from textgraph.analysis.discover.naming import Namer
from textgraph.analysis.discover.openings import Openings
from textgraph.analysis.discover.places import name_shares
from textgraph.analysis.discover.results import Discovery, Group
from textgraph.analysis.discover.signals import rising, short_of_labels
from textgraph.analysis.discover.themes import find_themes
from textgraph.core.dates import Dates
from textgraph.core.errors import TextGraphError
from textgraph.pipeline.build import Analysis

LEVELS = ("incidents", "themes")
_FEWEST_ROWS = 3
_EXAMPLES, _EXAMPLE_CHARS = 3, 70
_UNCOVERED = 0.5


def discover(
    analysis: Analysis,
    texts: Sequence[str],
    level: str = "incidents",
    seed: int = 0,
    classes: Sequence[tuple[str, ...]] | None = None,
    uncovered: np.ndarray | None = None,
    dates: Dates | None = None,
    votes: Mapping[str, np.ndarray] | None = None,
) -> Discovery:
    """`classes` holds each row's labels, and `uncovered` its chance of belonging to no known class.

    Without `uncovered`, a row with no class counts as unlabelled, and groups that are short of labels are marked.
    """
    if level not in LEVELS:
        raise TextGraphError(f"There is no level {level!r}. Choose {' or '.join(LEVELS)}.")
    # Repeats are clustered once, or they would fill each other's lists of neighbours.
    distinct, repeats = np.unique(analysis.repeats, return_index=True, return_inverse=True)[1:]
    distinct_texts = [texts[row] for row in distinct.tolist()]
    openings = Openings.read(analysis.tokens.take(distinct))
    shares = name_shares(openings, distinct_texts)
    features = analysis.featurise(["topics"]).nodes.features
    tfidf, topics = csr_array(features["tfidf"][distinct]), np.asarray(features["topics"][distinct])
    merge = membership(repeats)
    graph = csr_array(merge @ sum(analysis.edges.values()) @ merge.T)
    if level == "incidents":
        clusters = find_incidents(openings, shares, topics, graph, seed)
    else:
        clusters = find_themes(tfidf, topics, graph, seed)
    clusters[np.diff(openings.mentions.indptr) == 0] = -1

    votes = votes or {}
    groups = _ranked(clusters[repeats], sum(votes.values(), np.zeros(len(texts))))
    members, namer = membership(groups), Namer(openings, shares, distinct_texts)
    marks = _uncovered(groups, classes, uncovered)
    rises = rising(groups, dates.days, repeats) if dates else None
    described = []
    for at, typical in enumerate(_most_typical(groups[distinct], tfidf)):
        rows = members.indices[members.indptr[at] : members.indptr[at + 1]]
        examples = _examples(distinct[typical], texts)
        days = dates.written(dates.days[rows][~np.isnat(dates.days[rows])]) if dates else []
        labels = Counter(label for row in rows.tolist() for label in classes[row]) if classes else Counter()
        group = Group(
            rank=at + 1,
            name=" · ".join(namer(typical)) or next(iter(examples)),
            count=len(rows),
            example_rows=list(examples.values()),
            examples=list(examples),
            classes=dict(labels.most_common()),
            uncovered=marks[at],
            first_date=min(days, default=None),
            last_date=max(days, default=None),
            rising=bool(rises[at]) if rises is not None and days else None,
            votes={column: int(counts[rows].sum()) for column, counts in votes.items()},
        )
        described.append(group)
    return Discovery(
        level, groups + 1, described, dates.column if dates else None, list(votes), dates.notes if dates else []
    )


def _ranked(clusters: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Number the clusters from the hottest, and give -1 to those that are too small."""
    members = membership(clusters)
    sizes = members.sum(1)
    kept = np.flatnonzero(sizes >= _FEWEST_ROWS)
    heat = sizes + np.sqrt(members @ votes)  # a vote is far less trouble than a text
    numbers = np.full(len(sizes) + 1, -1)
    numbers[kept[np.argsort(-heat[kept], kind="stable")]] = np.arange(len(kept))
    return numbers[clusters]


def _most_typical(groups: np.ndarray, tfidf: csr_array) -> list[np.ndarray]:
    """Each group's rows, from the nearest to its centroid."""
    members = membership(groups)
    closeness = products(members, csr_array(members @ tfidf), tfidf)
    order = np.lexsort((-closeness, groups[members.indices]))
    return np.split(members.indices[order], members.indptr[1:])[:-1]


def _examples(rows: np.ndarray, texts: Sequence[str]) -> dict[str, int]:
    """The first rows that begin differently, by how they begin."""
    found: dict[str, int] = {}
    for row in rows.tolist():
        line = " ".join(texts[row].split(maxsplit=_EXAMPLE_CHARS)[:_EXAMPLE_CHARS])
        found.setdefault(line if len(line) <= _EXAMPLE_CHARS else line[: _EXAMPLE_CHARS - 1] + "…", row)
        if len(found) == _EXAMPLES:
            break
    return found


def _uncovered(
    groups: np.ndarray, classes: Sequence[tuple[str, ...]] | None, chances: np.ndarray | None
) -> Sequence[bool | None]:
    members = membership(groups)
    if chances is not None:
        return (members @ chances > _UNCOVERED * members.sum(1)).tolist()
    if classes and any(classes):
        return short_of_labels(groups, np.array(list(map(bool, classes))))
    return [None] * members.shape[0]
