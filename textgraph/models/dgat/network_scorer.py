"""The network, as saved. It is asked only about unsure rows, and torch is imported only then."""

from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from textgraph.core.jit import spans
from textgraph.core.linalg import floats, row_dots
from textgraph.core.nodes import Nodes, Sequences
from textgraph.graphs.neighbours import strongest
from textgraph.models.blend import Blend
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.consulting import Consultant

if TYPE_CHECKING:
    from textgraph.models.dgat.network import Rows

_ROWS_A_PASS = 512
_SCORING = Lock()  # or one caller could restore the thread count that another had lowered


@dataclass
class NetworkScorer(Consultant):
    shape: dict[str, int]  # the arguments of `Network`
    weights: dict[str, np.ndarray]
    table: np.ndarray  # float16, terms x dimensions
    axes: dict[str, np.ndarray]  # for each dense source, summary width x its own
    summaries: np.ndarray  # float16: the corpus rows'
    graphs: tuple[str, ...]
    multi: bool
    blend: Blend
    sureness: tuple[float, float] = tuned.ASKED_SURENESS
    usual_words: int = tuned.USUAL_WORDS
    linked_share: float = tuned.LINKED_SHARE
    neighbours: int = tuned.NEIGHBOURS
    most_words: int = tuned.MOST_WORDS
    most_steps: int = tuned.MOST_STEPS

    def __call__(self, nodes: Nodes, device: str = "auto") -> np.ndarray:
        return self.logits(self.read(nodes, np.arange(len(nodes))), device)

    def share(self, earlier: np.ndarray, nodes: Nodes) -> np.ndarray:
        """It counts for less where a long text or a link gives the linear classifiers more than it can use."""
        share = super().share(earlier, nodes)[:, 0]
        share *= self.usual_words / np.maximum(np.diff(_words(nodes).offsets), self.usual_words)
        if "links" in nodes.edges:
            share[np.diff(nodes.edges["links"].indptr) > 0] *= self.linked_share
        return floats(share[:, None])

    def read(self, nodes: Nodes, rows: np.ndarray) -> "Rows":
        from textgraph.models.dgat.network import Rows

        edges = [strongest(nodes.edges[name][rows], self.neighbours) for name in self.graphs]
        return Rows(_words(nodes).take(rows, self.most_words), summarise(nodes, rows, self.axes), edges)

    def logits(self, rows: "Rows", device: str) -> np.ndarray:
        import torch

        from textgraph.core.devices import choose_device
        from textgraph.models.dgat.network import Context, Words
        from textgraph.nn.network import one_thread

        place, order = choose_device(device), np.argsort(np.diff(rows.words.offsets), kind="stable")
        logits = np.empty((len(order), self.shape["classes"]), np.float32)
        with _SCORING, one_thread(), torch.no_grad():
            for span in spans(len(order), _ROWS_A_PASS):
                words = Words((some := rows.take(order[span])).words, self._table, place)
                context = Context(some, words, self.summaries, self.most_steps)
                logits[order[span]] = self._network(place)(words, context).cpu().numpy()
        return logits

    @cached_property
    def _table(self) -> np.ndarray:
        return floats(self.table)

    @cached_property
    def _networks(self) -> dict[Any, Any]:
        return {}

    def _network(self, device: Any) -> Any:
        from textgraph.models.dgat.network import Network
        from textgraph.nn.network import restored

        if device not in self._networks:
            self._networks[device] = restored(lambda: Network(**self.shape), self.weights, device)
        return self._networks[device]


def _words(nodes: Nodes) -> Sequences:
    if nodes.sequences is None:
        raise ValueError("the network needs the rows' tokens")
    return nodes.sequences


def summarise(nodes: Nodes, rows: np.ndarray, axes: dict[str, np.ndarray]) -> np.ndarray:
    return floats(np.sum([row_dots(nodes.features[source][rows], part) for source, part in axes.items()], 0))
