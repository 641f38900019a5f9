"""Term vectors under which two halves of a text, or two linked texts, look alike and other texts don't.

A view of a text is the weighted sum of some of its words, and a word is the sum of its terms. The loss is InfoNCE
over each batch, in both directions.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.core.jit import kernel
from textgraph.core.linalg import add_scaled, dot, each_entry, floats, product, transposed_product, with_data

_DIMENSIONS = 192
_BATCH = 256
_PASSES = 15
_STEPS = 100, 4_000  # fewest and most
_TEMPERATURE = 1.0  # high, so that texts gather by topic and don't each stand apart
_LEARNING_RATE = 0.1
_VIEW_SHARE = 0.5
_VIEW_WORDS = 30  # of a long text
_LINKED_SHARE = 0.5  # of the pairs, where a text has links


def contrastive_table(
    rows: csr_array, spelling: csr_array, links: csr_array | None, seed: int, tick: Callable[[float], None]
) -> np.ndarray:
    """Return terms x dimensions, given rows x words and words x terms."""
    random = np.random.default_rng(seed)
    count, terms = rows.shape[0], spelling.shape[1]
    table = random.standard_normal((terms, _DIMENSIONS), np.float32)
    table *= 0.1
    squares = np.zeros(terms, np.float32)
    steps = int(np.clip(count * _PASSES / _BATCH, *_STEPS))
    for step in range(steps):
        views = _views(rows, random.choice(count, min(_BATCH, count), replace=False), links, random)
        words, indices = np.unique(views.indices, return_inverse=True)
        views = csr_array((views.data, indices.astype(np.int32), views.indptr), (views.shape[0], len(words)))
        parts = spelling[words]
        gradient = transposed_product(views, pair_gradient(product(views, product(parts, table))))
        adagrad_step(parts, gradient, table, squares, _LEARNING_RATE)
        tick((step + 1) / steps)
    table[squares == 0] = 0  # a term that no view met would add only noise
    return table


def _views(rows: csr_array, chosen: np.ndarray, links: csr_array | None, random: np.random.Generator) -> csr_array:
    """Stack two views of each chosen row. They share no word, and the second may be of a linked row."""
    first = rows[chosen]
    draws, lengths = random.random(first.nnz), each_entry(first, np.diff(first.indptr))
    share = np.minimum(_VIEW_SHARE, _VIEW_WORDS / lengths)
    second = with_data(first, first.data * (draws > 1 - share))
    if links is not None and links.nnz:
        degrees = np.diff(links.indptr)[chosen]
        linked = (degrees > 0) & (random.random(len(chosen)) < _LINKED_SHARE)
        others = rows[links.indices[links.indptr[chosen[linked]] + random.integers(degrees[linked])]]
        others.data *= random.random(others.nnz) * each_entry(others, np.diff(others.indptr)) < _VIEW_WORDS
        order = np.where(linked, len(chosen) + np.cumsum(linked) - 1, np.arange(len(chosen)))
        second = vstack([second, others], format="csr")[order]
    views = vstack([with_data(first, first.data * (draws < share)), second], format="csr")
    views.eliminate_zeros()
    return views


def pair_gradient(vectors: np.ndarray) -> np.ndarray:
    """The loss's gradient, times the temperature, where row i of the top half pairs with row i of the bottom."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-6)
    units = vectors / lengths
    first, second = np.split(units, 2)
    powers = np.exp(first @ second.T / np.float32(_TEMPERATURE))
    errors = powers * (1 / powers.sum(1, keepdims=True) + 1 / powers.sum(0, keepdims=True))
    errors[np.diag_indices(len(first))] -= 2
    whole = np.logical_and(*np.split(lengths[:, 0] > 1e-4, 2))  # an empty view teaches nothing
    errors *= whole[:, None] & whole
    gradient = np.vstack([errors @ second, errors.T @ first])
    return floats((gradient - units * (gradient * units).sum(1, keepdims=True)) / lengths)


def adagrad_step(spelling: csr_array, by_word: np.ndarray, table: np.ndarray, squares: np.ndarray, rate: float) -> None:
    """Step each term that the words hold, given the words' gradients, with one learning rate for its whole vector."""
    by_term = spelling.tocsc()
    _adagrad((by_term.indptr, by_term.indices, by_term.data), floats(by_word), table, squares, rate)


@kernel
def _adagrad(by_term: tuple, by_word: np.ndarray, table: np.ndarray, squares: np.ndarray, rate: float) -> None:
    (indptr, words, data), width = by_term, table.shape[1]
    gradient = np.zeros(width, np.float32)
    for term in range(len(table)):
        if indptr[term] < indptr[term + 1]:
            gradient[:] = 0
            for at in range(indptr[term], indptr[term + 1]):
                add_scaled(gradient, 0, by_word, words[at] * width, data[at], width)
            squares[term] += dot(gradient, 0, gradient, 0, width) / width
            add_scaled(table, term * width, gradient, 0, -rate / np.sqrt(squares[term] + 1e-12), width)
