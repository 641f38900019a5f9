"""A part of a build, so that the report's cost stops growing with the corpus."""

from dataclasses import replace

import numpy as np

from textgraph.pipeline.build import Build


def affordable_rows(build: Build, most_rows: int, most_tokens: int) -> int:
    """Long texts cost more, so fewer of them are taken."""
    rows = len(build.ids)
    return min(rows, most_rows, max(most_rows // 10, most_tokens * rows // max(len(build.analysis.tokens.ids), 1)))


def subcorpus(build: Build, rows: np.ndarray) -> Build:
    """These rows, with the links among them and the whole corpus's fitted stages. `prepare` makes its other graphs."""
    whole, listed = build.analysis, rows.tolist()
    _, firsts, sets = np.unique(whole.groups[rows], return_index=True, return_inverse=True)
    analysis = replace(
        whole,
        tokens=whole.tokens.take(rows),
        repeats=firsts[sets],
        embeddings=None if whole.embeddings is None else whole.embeddings[rows],
        edges={"links": whole.edges["links"][rows][:, rows]} if "links" in whole.edges else {},
        linkers={},
    )
    return replace(
        build,
        ids=[build.ids[row] for row in listed],
        texts=[build.texts[row] for row in listed],
        labels=build.labels.take(rows),
        digests=build.digests[rows],
        analysis=analysis,
        other_columns={},
        dates=None,
        votes={},
        checks=build.checks.renumbered(rows),
    )
