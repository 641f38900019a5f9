"""What a label loses when part of its evidence is taken away. It needs only logits, so it serves every model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import each_entry, softmax, with_data
from textgraph.core.nodes import Nodes
from textgraph.features.words import is_content
from textgraph.pipeline.model import Model
from textgraph.text import PUNCTUATION, Tokens

# Each word tried costs one more reading of the whole text.
_BUDGET_CHARS, _FEWEST_TRIED, _MOST_TRIED = 3_000_000, 3, 300
_MOST_SCREENED = 1_000
_GAPS = np.array(["", " ", "\n"], object)  # by Tokens.gaps

Cut = tuple[Collection[str], Collection[int]]  # whole graphs, and corpus rows in every graph


@dataclass
class Occlusion:
    """One text's label, scored as log odds, which keep moving where a probability has stuck at 1."""

    model: Model
    chosen: np.ndarray  # bool, for each class
    links: csr_array | None = None
    device: str = "auto"

    def log_odds(self, nodes: Nodes) -> np.ndarray:
        """For each row. With several labels, the sum of theirs."""
        logits = self._calibrated(self.model.scorer.logits(nodes, self.device))
        own = logits[:, self.chosen].sum(1)
        return own if self.model.calibration.multi else own - np.logaddexp.reduce(logits[:, ~self.chosen], axis=1)

    def slope(self, logits: np.ndarray) -> np.ndarray:
        """How the log odds move with each of one row's logits."""
        slope = self.chosen.astype(np.float64)
        if not self.model.calibration.multi:
            slope[~self.chosen] = -softmax(self._calibrated(logits)[:, ~self.chosen])[0]
        return slope * self.model.calibration.scale

    @property
    def chance(self) -> float:
        """The log odds of a blind guess."""
        return 0.0 if self.model.calibration.multi else -float(np.log(len(self.chosen) - 1))

    def word_losses(self, tokens: Tokens) -> dict[str, float]:
        """The fall in log odds without each word, wherever it occurs. A long text has only its likeliest tried."""
        pieces = _GAPS[tokens.gaps] + np.array(tokens.words, object)[tokens.ids]
        whole = "".join(pieces)
        room = int(np.clip(_BUDGET_CHARS // max(len(whole), 1), _FEWEST_TRIED, _MOST_TRIED))
        words = distinct_words(tokens)
        if len(words) > room:
            words = self._likeliest(tokens, room)
        texts = [whole, *("".join(np.where(tokens.ids == word, " ", pieces)) for word in words)]
        links = None if self.links is None else self.links[np.zeros(len(texts), np.int64)]
        odds = self.log_odds(self.model.featurise(texts, links, self.device).nodes)
        return dict(zip([tokens.words[word] for word in words], (odds[0] - odds[1:]).tolist(), strict=True))

    def edge_losses(self, node: Nodes, cuts: Sequence[Cut]) -> list[float]:
        """The fall in log odds after each cut."""
        odds = self.log_odds(without_edges(node, [((), ()), *cuts]))
        return list((odds[0] - odds[1:]).tolist())

    def _likeliest(self, tokens: Tokens, count: int) -> np.ndarray:
        """Rank words by their TF-IDF here, times how strongly each one alone points to the label."""
        counts = np.bincount(tokens.ids[is_content(tokens)], minlength=len(tokens.words))
        known = self.model.stages.featuriser.vocabulary.columns(tokens.spellings) >= 0
        weights = np.log1p(counts) * self.model.stages.extractor.idf(tokens) * np.where(known, 1, 0.5)
        words = distinct_words(tokens)
        words = words[np.argsort(-weights[words], kind="stable")[:_MOST_SCREENED]]
        alone = self.log_odds(
            self.model.featurise(["", *(tokens.words[word] for word in words)], None, self.device).nodes
        )
        return words[np.argsort(-weights[words] * (alone[1:] - alone[0]), kind="stable")[:count]]

    def _calibrated(self, logits: np.ndarray) -> np.ndarray:
        return logits.astype(np.float64) * self.model.calibration.scale + self.model.calibration.shift


def distinct_words(tokens: Tokens) -> np.ndarray:
    """Their places in `tokens.words`. Stop words count, since models read them."""
    return np.unique(tokens.ids[tokens.kinds != PUNCTUATION])


def without_edges(node: Nodes, cuts: Sequence[Cut]) -> Nodes:
    """A copy of one row for each cut, without the edges that it names."""
    copies = node.take(np.zeros(len(cuts), np.int64))
    for name, graph in copies.edges.items():
        kept = each_entry(graph, np.array([name not in graphs for graphs, _ in cuts]))
        for copy, (_, senders) in enumerate(cuts):
            span = slice(graph.indptr[copy], graph.indptr[copy + 1])
            kept[span] &= ~np.isin(graph.indices[span], list(senders))
        copies.edges[name] = with_data(graph, graph.data * kept).copy()
        copies.edges[name].eliminate_zeros()
    return copies
