"""Finding the corpus rows that a model knows: by id, and in a build that may have changed since."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.graphs.links import link_edges
from textgraph.pipeline.labels import label_cells
from textgraph.pipeline.model import Model

if TYPE_CHECKING:
    from textgraph.pipeline.build import Build


def links_by_id(model: Model, links: Sequence[Sequence[str]]) -> csr_array:
    """Texts x corpus, from the corpus ids that each new text is linked to."""
    try:
        senders = [model.positions[identifier] for some in links for identifier in some]
    except KeyError as error:
        raise TextGraphError(f"No corpus row has the id {error.args[0]!r}. Correct or remove the link.") from None
    receivers = np.repeat(np.arange(len(links)), list(map(len, links)))
    return link_edges(receivers, np.array(senders), (len(links), len(model.record.ids)))


def shared_rows(model: Model, build: "Build") -> list[tuple[int, int]]:
    """The model's row and the build's, for each id that still has the text it was trained with."""
    known, current = model.record.digests.tolist(), build.digests.tolist()
    pairs = ((model.positions.get(identifier), row) for row, identifier in enumerate(build.ids))
    return [(old, row) for old, row in pairs if old is not None and known[old] == current[row]]


def corpus_texts(model: Model, build: "Build | None") -> dict[int, str]:
    """The texts of the model's rows, as far as the build has them. The model itself holds none."""
    return {old: build.texts[row] for old, row in shared_rows(model, build)} if build else {}


def corpus_predictions(model: Model, rows: Sequence[int]) -> list[str]:
    """What the model made of these rows of its own corpus."""
    return label_cells(model.calibration(model.record.logits[list(rows)]).chosen, model.classes)


def opening(text: str, length: int = 120) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.strip()[: 10 * length].split())
    return line if len(line) <= length else line[:length] + "…"
